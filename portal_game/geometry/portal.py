"""A portal's frame, and the rigid transform from one portal to its partner."""

from __future__ import annotations

import math
from collections.abc import Iterable

from pyglm import glm

from portal_game.geometry.vectors import FORWARD, UP, Rotation, Vector, frame_rotation, vector

GUN_PORTAL_SIZE = (2.0, 3.0)  # Metres, width by height.
SURFACE_PLAY = 0.01  # Metres by which any part of a written portal may miss the surface that it lies on.
FLAT_NORMAL_Z = 0.999  # A surface whose normal is this near to vertical is a floor or a ceiling.

_HALF_TURN = Rotation(0, 0, 0, 1)


class Portal:
    """An opening that lies on a surface. Never changed once made: a moved portal is a new object.

    Local x runs out of the surface, y along the width and z along the height. Bodies pass through the whole rectangle;
    sight, beams and the eye pass through the ellipse inside it, or through all of it if the portal is `rimless`.
    """

    __slots__ = (
        "_inverse",
        "half_height",
        "half_width",
        "left",
        "name",
        "normal",
        "position",
        "rimless",
        "rotation",
        "up",
    )

    def __init__(
        self,
        name: str,
        position: Iterable[float],
        normal: Iterable[float],
        up: Iterable[float] | None = None,
        size: tuple[float, float] | None = None,
    ) -> None:
        """`normal` must not be zero nor `up` lie along it. Giving a `size` makes a rimless rectangle."""
        self.name = name
        self.position = vector(position)
        self.normal: Vector = glm.normalize(vector(normal))
        upward = default_up(self.normal) if up is None else vector(up)
        self.up: Vector = glm.normalize(upward - self.normal * glm.dot(upward, self.normal))
        self.left: Vector = glm.cross(self.up, self.normal)
        self.rimless = size is not None
        self.half_width, self.half_height = (length / 2 for length in size or GUN_PORTAL_SIZE)
        self.rotation = frame_rotation(self.normal, self.left, self.up)
        self._inverse: Rotation = glm.conjugate(self.rotation)

    def __repr__(self) -> str:
        return f"Portal({self.name!r}, {tuple(self.position)}, {tuple(self.normal)}, {tuple(self.up)})"

    def local(self, point: Vector) -> Vector:
        return self._inverse * (point - self.position)

    def local_direction(self, direction: Vector) -> Vector:
        return self._inverse * direction

    def world(self, local: Vector) -> Vector:
        return self.position + self.rotation * local

    def distance(self, point: Vector) -> float:
        """How far `point` is in front of the plane; negative behind it."""
        return glm.dot(point - self.position, self.normal)

    def radius(self, local: Vector) -> float:
        """Below 1 where a local point lies over the opening that sight passes through."""
        across, along = abs(local.y) / self.half_width, abs(local.z) / self.half_height
        return max(across, along) if self.rimless else math.hypot(across, along)

    def covers(self, local: Vector, margin: float = 0.0) -> bool:
        """Whether a local point lies over the rectangle, grown by `margin` on each side."""
        return abs(local.y) <= self.half_width + margin and abs(local.z) <= self.half_height + margin

    def corners(self) -> list[Vector]:
        """The rectangle, counter-clockwise as seen from the front."""
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        return [self.world(Vector(0, y * self.half_width, z * self.half_height)) for y, z in signs]


class Link:
    """The way in at `entry` and out at `exit`: local (x, y, z) at one becomes (-x, -y, z) at the other."""

    __slots__ = ("entry", "exit", "reverse", "rotation")

    def __init__(self, entry: Portal, exit: Portal, reverse: Link | None = None) -> None:
        self.entry = entry
        self.exit = exit
        self.rotation: Rotation = exit.rotation * _HALF_TURN * glm.conjugate(entry.rotation)
        self.reverse: Link = reverse or Link(exit, entry, self)

    def __repr__(self) -> str:
        return f"Link({self.entry.name!r} -> {self.exit.name!r})"

    def point(self, point: Vector) -> Vector:
        return self.exit.position + self.rotation * (point - self.entry.position)

    def direction(self, direction: Vector) -> Vector:
        """Also right for velocities and spins."""
        return self.rotation * direction

    def orientation(self, orientation: Rotation) -> Rotation:
        return self.rotation * orientation


def default_up(normal: Vector) -> Vector:
    return FORWARD if abs(normal.z) > FLAT_NORMAL_Z else UP
