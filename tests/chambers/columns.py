"""A level as a grid of columns, each with the gaps in it that a player fits into.

The grid errs on the player's side: a cell is narrower than their body, and a gap need only be high enough to squeeze
through. A thin wall is never missed, since a solid fills every cell that it touches.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from portal_game.level.dimensions import PLAYER_HEIGHT, STEP_HEIGHT

CELL = 1 / 3  # Metres. Wherever the body fits, so does the whole cell that holds its centre.
SQUEEZE = PLAYER_HEIGHT - STEP_HEIGHT  # Metres: the capsule without its legs.
GRAZE = 1e-4  # Metres by which a solid must reach into a cell to count.
AROUND = [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]


class Gap(NamedTuple):
    cell: tuple
    floor: float
    ceiling: float
    deadly: bool  # Whether a hazard covers the floor. If so, `floor` is as low as the feet can go and live.

    @property
    def point(self):
        return (self.cell[0] + 0.5) * CELL, (self.cell[1] + 0.5) * CELL, self.floor


def cell_of(point):
    return math.floor(point[0] / CELL), math.floor(point[1] / CELL)


def stretches(pieces):
    """By cell, the heights (from, to) that convex pieces fill."""
    found = defaultdict(list)
    for piece in pieces:
        low, high = piece.bounds
        first, last = cell_of(low + GRAZE), cell_of(high - GRAZE)
        cells = np.mgrid[first[0] : last[0] + 1, first[1] : last[1] + 1].reshape(2, -1).T
        bottom, top = np.full(len(cells), low[2]), np.full(len(cells), high[2])
        for x, y, z, offset in piece.planes:
            room = offset + (abs(x) + abs(y)) * (CELL / 2 - GRAZE) - (cells + 0.5) * CELL @ (x, y)
            if abs(z) < 1e-9:
                top[room < 0] = -np.inf
            elif z > 0:
                top = np.minimum(top, room / z)
            else:
                bottom = np.maximum(bottom, room / z)
        for cell, start, end in zip(cells.tolist(), bottom.tolist(), top.tolist(), strict=True):
            if start < end:
                found[tuple(cell)].append((start, end))
    return found


class Columns:
    def __init__(self, solids, hazards):
        deadly = stretches(hazards)
        self._gaps = defaultdict(list)
        for cell, filled in stretches(solids).items():
            (_, floor), *rest = sorted(filled)
            for ceiling, end in rest:
                if ceiling - floor >= SQUEEZE:
                    pools = [top - STEP_HEIGHT for low, top in deadly.get(cell, ()) if low < floor + 1 and top > floor]
                    self._gaps[cell].append(Gap(cell, max([floor, *pools]), ceiling, bool(pools)))
                floor = max(floor, end)

    def at(self, point):
        """The gap that holds a point, if any."""
        gaps = self._gaps.get(cell_of(point), ())
        return next((gap for gap in gaps if gap.floor - STEP_HEIGHT <= point[2] <= gap.ceiling), None)

    def beside(self, gap):
        """The gaps that a body can move into from this one at some height, each with its distance."""
        for x, y in AROUND:
            for other in self._gaps.get((gap.cell[0] + x, gap.cell[1] + y), ()):
                if min(gap.ceiling, other.ceiling) - max(gap.floor, other.floor) >= SQUEEZE:
                    yield other, CELL * math.hypot(x, y)

    def joined_to(self, first, passable=lambda gap, other: True):
        found, pending = {first}, [first]
        while pending:
            gap = pending.pop()
            for other, _ in self.beside(gap):
                if other not in found and passable(gap, other):
                    found.add(other)
                    pending.append(other)
        return found

    def floors(self, gaps):
        """The dry ones among `gaps`, in sets that can each be walked all over."""
        left = {gap for gap in gaps if not gap.deadly}
        while left:
            floor = self.joined_to(min(left), lambda gap, other: not other.deadly and _is_step(gap, other))
            left -= floor
            yield floor


def _is_step(gap, other):
    return abs(gap.floor - other.floor) <= STEP_HEIGHT + GRAZE
