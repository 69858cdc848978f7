"""Notices that a file was saved. It polls by name, so an editor that saves by renaming is seen like any other."""

from __future__ import annotations

from pathlib import Path

POLL_SECONDS = 0.03
MISSING_SECONDS = 0.5  # Some editors move the old file away before they write the new one.


class Watcher:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._known = self._seen = self._look()
        self._looked_at = self._seen_since = float("-inf")

    def saved(self, now: float) -> bool:
        """True once for each change, when two looks in a row agree: by then the editor has finished writing."""
        if now - self._looked_at < POLL_SECONDS:
            return False
        self._looked_at = now
        state = self._look()
        if state != self._seen:
            self._seen, self._seen_since = state, now
            return False
        if state == self._known or (state is None and now - self._seen_since < MISSING_SECONDS):
            return False
        self._known = state
        return True

    def catch_up(self) -> None:
        """Takes the file as it is now for known."""
        self._known = self._seen = self._look()

    def _look(self) -> tuple[int, ...] | None:
        try:
            status = self._path.stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
