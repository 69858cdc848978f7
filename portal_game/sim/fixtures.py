"""What a puzzle element puts in the way of rays and portals."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from portal_game.sim.rays import ConvexTarget, SphereTarget


@dataclass(eq=False, slots=True)
class Fixture(ConvexTarget):
    """Its element changes the flags as it goes."""

    opaque: bool = True  # Stops beams and hands.
    shot_failure: str | None = "surface"  # Why a shot that hits it fails. With None, shots pass.
    takes_room: bool = True  # No portal may lie under it.
    barrier: bool = False  # No portal may slide across it.


@dataclass(eq=False, frozen=True, slots=True)
class Handle(SphereTarget):
    """Something that the player can `use`."""

    use: Callable[[], None]
