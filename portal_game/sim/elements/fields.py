"""Volumes that destroy cubes: fizzlers and hazards. `changed_at` is also when one last did something."""

from __future__ import annotations

from portal_game.level import entities
from portal_game.sim.elements.base import Element
from portal_game.sim.fixtures import Fixture


class Fizzler(Element[entities.Fizzler]):
    def build(self) -> None:
        self._volume = self.own_volume()
        self._fixture = self.stage.add_fixture(
            Fixture([hull.convex for hull in self._volume.hulls], opaque=False), False
        )

    def begin(self) -> None:
        fixture = self._fixture
        fixture.shot_failure = "blocked" if self.active else None
        fixture.takes_room = fixture.barrier = self.active

    def act(self) -> None:
        self.begin()
        if not self.active:
            return
        stage = self.stage
        acted = stage.destroy_cubes_in(self._volume)
        out = [color for color in stage.gun.colors if color in stage.portals.states]
        if out and stage.player_is_in(self._volume):
            for color in out:
                stage.portals.remove(color, stage.time)
            acted = True
        if acted:
            self.changed_at = stage.time


class Hazard(Element[entities.Hazard]):
    def build(self) -> None:
        self._volume = self.own_volume()

    def act(self) -> None:
        if not self.active:
            return
        if self.stage.destroy_cubes_in(self._volume):
            self.changed_at = self.stage.time
        if self.stage.player_is_in(self._volume):
            self.stage.dead = True
