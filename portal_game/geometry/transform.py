"""The transforms that brushes and groups are placed with: scale, then turn, then move."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from portal_game.geometry.polygon import Point
from portal_game.geometry.vectors import Array


@dataclass(frozen=True, eq=False)
class Transform:
    """point -> matrix @ point + offset. It may mirror, but not flatten."""

    matrix: Array = field(default_factory=lambda: np.eye(3))
    offset: Array = field(default_factory=lambda: np.zeros(3))

    @classmethod
    def of(cls, scale: Point = (1, 1, 1), rotation: Point = (0, 0, 0), position: Point = (0, 0, 0)) -> Transform:
        (cx, sx), (cy, sy), (cz, sz) = map(cosine_and_sine, rotation)
        about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
        about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
        about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
        return cls(about_z @ about_y @ about_x * scale, np.array(position, float))

    def __matmul__(self, inner: Transform) -> Transform:
        """`inner` first, then this."""
        return Transform(self.matrix @ inner.matrix, self.matrix @ inner.offset + self.offset)

    @cached_property
    def mirrors(self) -> bool:
        return bool(np.linalg.det(self.matrix) < 0)

    @cached_property
    def axes(self) -> Array:
        """The matrix with its scaling taken out. It still mirrors."""
        left, _, right = np.linalg.svd(self.matrix)
        return np.asarray(left @ right, float)

    @property
    def keeps_upright(self) -> bool:
        return bool(self.axes[2, 2] > 1 - 1e-9)

    @property
    def keeps_grid(self) -> bool:
        """Whether it takes each axis to an axis."""
        return bool(np.count_nonzero(np.abs(self.matrix) > 1e-9) == 3)

    def points(self, points: Sequence[Point]) -> list[Point]:
        return [(x, y, z) for x, y, z in (np.array(points, float) @ self.matrix.T + self.offset).tolist()]

    def point(self, point: Point) -> Point:
        return _point(self.matrix @ point + self.offset)

    def direction(self, direction: Point) -> Point:
        return _point(self.matrix @ direction)

    def turned(self, direction: Point) -> Point:
        """A direction that keeps its length, such as a velocity."""
        return _point(self.axes @ direction)

    def normal(self, normal: Point) -> Point:
        return _point(np.linalg.solve(self.matrix.T, normal))

    def yaw(self, degrees: float) -> float:
        x, y, _ = self.direction((*cosine_and_sine(degrees), 0))
        return math.degrees(math.atan2(y, x))

    def rotation(self, degrees: Point) -> Point:
        """The angles of a turned thing once it is placed. Under a mirror it keeps its front and its top."""
        turn = self.axes @ Transform.of(rotation=degrees).matrix * (1, -1 if self.mirrors else 1, 1)
        level = math.hypot(turn[0, 0], turn[1, 0])
        if level < 1e-9:  # Its front points straight up or down, so the first and last turns are the same one.
            about_x, about_z = 0.0, math.atan2(-turn[0, 1], turn[1, 1])
        else:
            about_x, about_z = math.atan2(turn[2, 1], turn[2, 2]), math.atan2(turn[1, 0], turn[0, 0])
        return math.degrees(about_x), math.degrees(math.atan2(-turn[2, 0], level)), math.degrees(about_z)


IDENTITY = Transform()


def cosine_and_sine(degrees: float) -> tuple[float, float]:
    """Exact at right angles, so that a brush turned by one stays on the grid."""
    if degrees % 90 == 0:
        return ((1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, -1.0))[int(degrees // 90) % 4]
    return math.cos(math.radians(degrees)), math.sin(math.radians(degrees))


def _point(values: NDArray[np.floating[Any]]) -> Point:
    x, y, z = values.tolist()
    return x + 0.0, y + 0.0, z + 0.0  # Adding zero turns -0.0 into 0.0.
