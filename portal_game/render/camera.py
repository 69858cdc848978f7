"""Cameras and their projections, in double precision and without OpenGL.

Everything that reaches the GPU is relative to the eye, so a projection here holds no translation, and planes are given
as (normal, offset) with `dot(normal, point - eye) + offset` positive on the side that is kept.
"""

from __future__ import annotations

import math
from typing import NamedTuple, TypeAlias

from pyglm import glm

from portal_game.geometry.vectors import FORWARD, LEFT, UP, Rotation, Vector

Plane: TypeAlias = tuple[Vector, float]
Rectangle: TypeAlias = tuple[int, int, int, int]  # Pixels: left, bottom, right, top.

# No corner of the near plane is farther from the eye than this, whatever the field of view. The eye keeps about as far
# from a portal's rim, so the wall beside an opening is never cut.
NEAR_REACH = 0.05  # Metres.
_DEEPEST = 0.9999  # Where infinity lands in the depth buffer: short of 1, so that rounding clips nothing.


class Lens(NamedTuple):
    """A pinhole: a ray that goes `right` and `up` for each metre forward lands on pixel center + focal × that."""

    center_x: float
    center_y: float
    focal_x: float
    focal_y: float
    near: float  # Metres.

    @classmethod
    def of_screen(cls, size: tuple[int, int], fov: float) -> Lens:
        """`fov` is vertical, in degrees."""
        width, height = size
        focal = height / 2 / math.tan(math.radians(fov) / 2)
        return cls(width / 2, height / 2, focal, focal, NEAR_REACH * focal / math.hypot(width / 2, height / 2, focal))


class Camera:
    """An eye that looks through `rectangle`, a part of its lens's picture. Its frustum is narrowed to that part."""

    __slots__ = ("eye", "forward", "lens", "rectangle", "right", "rotation", "sides", "up", "window")

    def __init__(self, eye: Vector, rotation: Rotation, lens: Lens, rectangle: Rectangle) -> None:
        self.eye = eye
        self.rotation = rotation
        self.lens = lens
        self.rectangle = rectangle
        self.forward: Vector = rotation * FORWARD
        self.right: Vector = -(rotation * LEFT)
        self.up: Vector = rotation * UP
        left, right = (rectangle[0] - lens.center_x) / lens.focal_x, (rectangle[2] - lens.center_x) / lens.focal_x
        bottom, top = (rectangle[1] - lens.center_y) / lens.focal_y, (rectangle[3] - lens.center_y) / lens.focal_y
        self.window = (left, bottom, right, top)  # The rectangle, one metre in front of the eye.
        self.sides: tuple[Vector, ...] = (  # Inward normals.
            glm.normalize(self.right - self.forward * left),
            glm.normalize(self.forward * right - self.right),
            glm.normalize(self.up - self.forward * bottom),
            glm.normalize(self.forward * top - self.up),
        )

    @property
    def size(self) -> tuple[int, int]:
        left, bottom, right, top = self.rectangle
        return right - left, top - bottom

    def pixel(self, offset: Vector) -> tuple[float, float]:
        """Where the point `eye + offset`, which must be in front of the eye, lands in the lens's picture."""
        lens, ahead = self.lens, glm.dot(offset, self.forward)
        return (
            lens.center_x + lens.focal_x * glm.dot(offset, self.right) / ahead,
            lens.center_y + lens.focal_y * glm.dot(offset, self.up) / ahead,
        )

    def projection(self, near: Plane | None = None, deepest: float = _DEEPEST) -> tuple[float, ...]:
        """The rows of the matrix that takes the window to the whole viewport. There is no far plane.

        `near` replaces the usual near plane with an oblique one, and must be one that `can_clip_obliquely`.
        """
        left, bottom, right, top = self.window
        forward = self.forward
        across = (self.right * 2 - forward * (right + left)) / (right - left)
        upward = (self.up * 2 - forward * (top + bottom)) / (top - bottom)
        # Depth is the height over the near plane ÷ the distance ahead, scaled so that the steepest ray ends at 1.
        normal, offset = near or (forward, -self.lens.near)
        scale = 2 * deepest / (self._steepest(normal) if near else 1.0)
        return (*across, 0.0, *upward, 0.0, *(normal * scale - forward), offset * scale, *forward, 0.0)

    def can_clip_obliquely(self, plane: Plane) -> bool:
        """As the eye nears an oblique plane, all depths crowd together at 1; at the plane the matrix is singular."""
        normal, offset = plane
        steepest = self._steepest(normal)
        return steepest > 1e-6 and -offset > self.lens.near * steepest

    def _steepest(self, normal: Vector) -> float:
        """The most that any ray in the window rises along `normal` for each metre forward."""
        left, bottom, right, top = self.window
        across, upward = glm.dot(normal, self.right), glm.dot(normal, self.up)
        return glm.dot(normal, self.forward) + max(across * left, across * right) + max(upward * bottom, upward * top)
