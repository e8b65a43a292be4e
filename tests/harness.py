"""Runs the release binary and its servers, for the tests that are written in Python."""

import os
import re
import socket
import subprocess
from pathlib import Path
from typing import Self

ROOT = Path(__file__).resolve().parents[1]

# The built-in resources are those that `cargo test` has put in place.
ENVIRONMENT = {name: value for name, value in os.environ.items() if "LEXENT" not in name} | {
    "LEXENT_HOME": str(ROOT / "target/tmp/home"),
    "PATH": f"{ROOT / 'target/release'}{os.pathsep}{os.environ['PATH']}",
}


# The sections of the manual's page on clients, each with the command that runs its bulk example.
QUICK_STARTS = {
    "Python": ".venv/bin/python bulk.py",
    "TypeScript": "node bulk.mjs",
    "Go": "go run ./bulk",
    "Java": "java -cp 'target/dependency/*' Bulk.java",
}


class Server:
    def __init__(
        self, *settings: str, address: str = "127.0.0.1:0", cores: int = 0, program: str = "lexent"
    ) -> None:
        pin = (
            ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
            if cores
            else []
        )
        flags = [f"--set={setting}" for setting in ("log=events", *settings)]
        self.process = subprocess.Popen(
            [*pin, program, "serve", "--attached", "--listen", address, *flags],
            env=ENVIRONMENT,
            stdin=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        said = ""
        assert self.process.stderr
        while "Listening on " not in said:
            line = self.process.stderr.readline()
            assert line, said
            said += line
        self.address = said.split()[-1]

    def stop(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.process.returncode is None:
            self.stop()


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"127.0.0.1:{listener.getsockname()[1]}"


def shell(script: str, folder: Path | str, **variables: str) -> str:
    """Expects success, and gives standard output."""
    command = ["bash", "-euo", "pipefail", "-c", script]
    environment = ENVIRONMENT | variables
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def examples(page: str, heading: str = "") -> list[tuple[str, str, str]]:
    """The language, file name and code of each block of a page, or of one of its sections."""
    text = (ROOT / page).read_text()
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    blocks = re.findall(r"(?:`([\w./]+)`:\n\n)?```(\w+)\n(.*?)```", text, re.DOTALL)
    return [(language, name, code) for name, language, code in blocks]


def follow(page: str, heading: str, folder: Path, address: str) -> None:
    """Does what a section says in an empty folder: saves its files, and runs its commands.

    A `text` block is what the commands before it must print, but for the decimals of a score,
    which differ a little between kernels.
    """
    folder.mkdir()
    printed = ""
    for language, name, code in examples(page, heading):
        code = code.replace("127.0.0.1:50051", address)
        if name:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(code)
        elif language == "sh":
            printed = shell(code, folder, CLONE=str(ROOT), LEXENT_SERVER=address)
        else:
            assert language == "text" and _undecimal(code.strip()) in _undecimal(printed), printed


def _undecimal(text: str) -> str:
    return re.sub(r"\b([01]\.)\d+", r"\1", text)
