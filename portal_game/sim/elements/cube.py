"""Cubes, and the dispensers that drop them."""

from __future__ import annotations

from portal_game.geometry.vectors import (
    UP,
    about,
    euler_rotation,
    vector,
)
from portal_game.level import entities
from portal_game.sim.elements.base import Element
from portal_game.sim.physics.bodies import CubeBody
from portal_game.sim.stage import Spawn


class Cube(Element[entities.Cube]):
    def build(self) -> None:
        entity = self.entity
        spawn = Spawn(vector(entity.position), euler_rotation(entity.rotation), vector(entity.velocity))
        self.stage.add_cube(str(entity.cube_name()), entity.kind, spawn)


class Dispenser(Element[entities.Dispenser]):
    """Its cube, once there, comes back by itself like any other."""

    def build(self) -> None:
        self._cube: CubeBody | None = None
        self._was_active = False

    def begin(self) -> None:
        self.act()

    def act(self) -> None:
        if self.active and not self._was_active:
            if self._cube:
                self.stage.replace_cube(self._cube)
            else:
                spawn = Spawn(vector(self.entity.position), about(UP, self.entity.yaw))
                self._cube = self.stage.add_cube(str(self.entity.cube_name()), self.entity.kind, spawn)
        self._was_active = self.active
        if self._cube and self._cube.jumped:
            self.changed_at = self.stage.time
