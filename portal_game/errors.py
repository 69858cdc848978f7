"""Faults that are the user's to mend. The command line prints their message and shows no traceback."""


class GameError(Exception):
    """A level, script or solution is at fault. The message names the place and the cause."""

    exit_status = 1


class MachineError(GameError):
    """The machine lacks something, or a file cannot be written. The message says what to do."""

    exit_status = 2
