"""Today's program and that of the last release, each with the settings of a run."""

import shlex
from dataclasses import dataclass

from harness import Server

RELEASED = "lexent, as released"


@dataclass
class Program:
    name: str
    path: str
    settings: list[str]

    def serve(self, *settings: str, cores: int = 0) -> Server:
        return Server(*self.settings, *settings, program=self.path, cores=cores)

    def command(self, name: str) -> str:
        return shlex.join([self.path, name, *(f"--set={own}" for own in self.settings)])


def of_models(setting: str, *languages: str) -> list[str]:
    """Gives both models of each language a setting."""
    return [
        f"languages.{language}.resources.{head}_model.{setting}"
        for language in languages
        for head in ("masked", "pair")
    ]
