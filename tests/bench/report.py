"""Collects the figures, and writes them as Markdown tables and a plot."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def beside(milliseconds: float, ours: float) -> str:
    ratio = "" if milliseconds == ours else f" ({milliseconds / ours:.2f}×)"
    return f"{milliseconds:,.{1 if milliseconds < 100 else 0}f} ms{ratio}"


class Report:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lines: list[str] = []
        self.panels: dict[str, dict[str, float]] = {}
        self.ratios: list[str] = []

    def table(self, *headings: str) -> None:
        self._add("")
        self.row(*headings)
        self._add("|---" * len(headings) + "|")

    def row(self, *cells: str) -> None:
        self._add(f"| {' | '.join(cells)} |")

    def ratio(self, job: str, other: str, ratio: float) -> None:
        """Notes how many times lexent's time or memory another system takes."""
        self.ratios.append(f"| {job} | {other} | {ratio:.2f}× |")

    def summary(self) -> list[str]:
        return ["", "| Job | Compared with | Takes |", "|---|---|---|", *self.ratios] * bool(
            self.ratios
        )

    def write(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "speed.md").write_text("\n".join([*self.summary(), *self.lines][1:]) + "\n")
        if self.panels:
            self._plot(self.folder / "speed.svg")

    def _add(self, line: str) -> None:
        self.lines.append(line)
        print(line, flush=True)

    def _plot(self, path: Path) -> None:
        matplotlib.rcParams.update(
            {"svg.fonttype": "none", "font.family": "sans-serif", "font.size": 9}
        )
        figure = Figure(figsize=(10, 5.2), layout="constrained")
        for place, (title, times) in enumerate(self.panels.items()):
            axes = figure.add_subplot(2, 2, place + 1)
            colours = [
                "#4338ca"
                if name.startswith("lexent")
                else "#8b8996"
                if "f32" in name
                else "#d0ced8"
                for name in times
            ]
            axes.bar_label(
                axes.barh(list(times), list(times.values()), color=colours),
                fmt="{:,.0f}",
                padding=3,
            )
            axes.set_title(title, loc="left", fontweight="bold")
            axes.set(xticks=[], xlim=(0, 1.15 * max(times.values())))
            axes.invert_yaxis()
            axes.tick_params(length=0)
            axes.spines[:].set_visible(False)
        figure.savefig(path, metadata={"Date": None, "Creator": None})
