"""Commands as they were played, written as a script that repeats them tick for tick."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from portal_game.errors import MachineError
from portal_game.level.schema import FORMAT
from portal_game.sim.command import Command

_DEFAULTS = {field.name: field.default for field in fields(Command)}


class Recording:
    def __init__(self) -> None:
        self._commands: list[Command] = []
        self._ticks: list[int] = []  # How often each of them came in a row.

    def add(self, command: Command) -> None:
        if self._commands and self._commands[-1] == command:
            self._ticks[-1] += 1
        else:
            self._commands.append(command)
            self._ticks.append(1)

    def steps(self) -> list[dict[str, Any]]:
        """As JSON data. Numbers keep every digit: the smallest change would grow into another game."""
        return [
            {
                "input": {key: value for key, usual in _DEFAULTS.items() if (value := getattr(command, key)) != usual},
                "ticks": ticks,
            }
            for command, ticks in zip(self._commands, self._ticks, strict=True)
        ]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Whatever was at `path` stays whole if this fails."""
        lines = ",\n".join(json.dumps(step, separators=(",", ":")) for step in self.steps())
        draft = Path(f"{os.fspath(path)}.part")
        try:
            draft.write_text(f'{{"format": {FORMAT}, "steps": [\n{lines}\n]}}\n', encoding="utf-8")
            draft.replace(path)
        except OSError as error:
            with suppress(OSError):
                draft.unlink()
            raise MachineError(f"{os.fspath(path)}: cannot save the input: {error.strerror}") from None
