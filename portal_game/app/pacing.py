"""Keeps frames even: the frame cap, frame time figures, and garbage collection kept out of play."""

from __future__ import annotations

import contextlib
import gc
import statistics
import time
from collections import deque
from collections.abc import Iterator

REMEMBERED_FRAMES = 120
SUMMARY_SECONDS = 0.5  # Figures that change more often cannot be read.


class FrameCap:
    def __init__(self) -> None:
        self._next = 0.0

    def wait(self, rate: float) -> None:
        """Sleeps until a frame is due at `rate` a second; at 0, not at all. Oversleeping is made up next time."""
        if rate:
            now = time.perf_counter()
            self._next = max(self._next + 1 / rate, now)
            time.sleep(self._next - now)


class FrameTimes:
    def __init__(self) -> None:
        self.seconds: deque[float] = deque(maxlen=REMEMBERED_FRAMES)
        self.summary = ""
        self._since_summary = SUMMARY_SECONDS

    def add(self, seconds: float) -> None:
        self.seconds.append(seconds)
        self._since_summary += seconds
        if self._since_summary >= SUMMARY_SECONDS and (median := statistics.median(self.seconds)):
            self._since_summary = 0.0
            self.summary = (
                f"{median * 1000:.1f} ms   {1 / median:.0f} a second   worst {max(self.seconds) * 1000:.1f} ms"
            )


@contextlib.contextmanager
def collection_by_hand() -> Iterator[None]:
    """Python's full collections walk every object, which takes several frames, at moments of their own choosing.

    Inside this they never start by themselves. Call `collect_young` each frame and `collect_all` when play stops.
    """
    gc.disable()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.enable()


def collect_young() -> None:
    """Looks only at what was made since the last call, which takes microseconds."""
    gc.collect(0)


def collect_all() -> None:
    """What is alive at the first call, the libraries above all, is never looked at again. Later calls are quick."""
    gc.collect()
    if not gc.get_freeze_count():
        gc.freeze()
