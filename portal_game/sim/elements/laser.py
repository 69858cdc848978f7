"""Lasers, and the receivers that their beams switch on."""

from __future__ import annotations

from collections.abc import Container

from pyglm import glm

from portal_game.geometry.vectors import (
    FORWARD,
    Vector,
    vector,
)
from portal_game.level import entities
from portal_game.level.dimensions import (
    LASER_RADIUS,
    RECEIVER_RADIUS,
)
from portal_game.sim.elements.base import Element, ball
from portal_game.sim.fixtures import Fixture
from portal_game.sim.physics.bodies import CubeBody
from portal_game.sim.rays import CubeTarget, SphereTarget, Target, cube_targets, trace


class Laser(Element[entities.Laser]):
    def build(self) -> None:
        self._origin, self._direction = vector(self.entity.position), glm.normalize(vector(self.entity.direction))
        housing = Fixture([ball(self._origin, LASER_RADIUS)], opaque=False, shot_failure=None)
        self.stage.add_fixture(housing, solid=False)

    def begin(self) -> None:
        self.act()

    def act(self) -> None:
        self.beam = self._shine() if self.active else ()

    def _shine(self) -> tuple[tuple[Vector, Vector], ...]:
        stage = self.stage
        fixed: list[Target] = [*stage.receivers, *stage.opaque_fixtures()]
        cubes = cube_targets(stage.space.cubes.values())
        origin, direction = self._origin, self._direction
        lenses: list[CubeBody] = []
        beam: tuple[tuple[Vector, Vector], ...] = ()
        while True:
            # The lens that the beam is leaving must not stop it on its way out, but does stop it if it comes back.
            targets = fixed + [Leaving(cube) if cube.cube in lenses[-1:] else cube for cube in cubes]
            ray = trace(stage.level.solid, stage.portals.links, origin, direction, targets=targets, through_glass=True)
            beam += ray.path
            hit = ray.target
            if not isinstance(hit, CubeTarget) or hit.cube.kind != "lens" or hit.cube in lenses:
                if hit in stage.receivers:
                    stage.lit.add(hit)
                return beam
            lenses.append(hit.cube)
            origin, direction = hit.cube.position, hit.cube.orientation * FORWARD


class Leaving:
    """A cube that a ray may leave, but not enter."""

    def __init__(self, cube: CubeTarget) -> None:
        self._cube = cube

    def meet(self, origin: Vector, direction: Vector) -> tuple[float, Vector] | None:
        met = self._cube.meet(origin, direction)
        return met if met and met[0] > 0 else None


class Receiver(Element[entities.Receiver]):
    """It answers in the tick after the beam arrives, so a beam may switch its own laser without a paradox."""

    def build(self) -> None:
        center = vector(self.entity.position)
        self._target = SphereTarget(center, RECEIVER_RADIUS)
        self.stage.receivers.append(self._target)
        self.stage.add_fixture(Fixture([ball(center, RECEIVER_RADIUS)], opaque=False), solid=True)

    def decide(self, signals: Container[str]) -> bool:
        return self._target in self.stage.lit
