"""Decides when ticks are due. The simulation sees only whole ticks, so no frame rate can change what happens."""

from __future__ import annotations

import math

from portal_game.level.dimensions import TICK

# A longer stall is skipped, not caught up with: nobody should come back from one to find that they walked into a pit.
MOST_TICKS_A_FRAME = 30
_ROUNDING = 1e-6  # Ticks. A frame that ends exactly on a tick runs it, however the division rounds.


class TickClock:
    def __init__(self) -> None:
        self._origin: float | None = None
        self._ticks = 0
        self.fraction = 1.0  # How far the last frame was from the tick before the newest to the newest.

    def stop(self) -> None:
        """No time passes from now until the next call of `due`."""
        self._origin = None

    def due(self, now: float) -> list[float]:
        """The times at which the ticks end that have not yet been run."""
        if self._origin is None:
            self._origin, self._ticks = now - self.fraction * TICK, 0
        elapsed = (now - self._origin) / TICK
        last = math.floor(elapsed + _ROUNDING)
        first = max(self._ticks, last - MOST_TICKS_A_FRAME)
        self._ticks, self.fraction = last, max(0.0, elapsed - last)
        return [self._origin + (tick + 1) * TICK for tick in range(first, last)]
