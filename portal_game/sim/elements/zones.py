"""Volumes that do one thing when the player touches them: exits, checkpoints, hints and the gun pickup."""

from __future__ import annotations

from portal_game.geometry.vectors import (
    UP,
    about,
    vector,
)
from portal_game.level import entities
from portal_game.sim.elements.base import Element, ball
from portal_game.sim.physics.volumes import Volume
from portal_game.sim.stage import Spawn

PICKUP_RADIUS = 0.6  # Metres.


class Exit(Element[entities.Exit]):
    def build(self) -> None:
        self._volume = self.own_volume()

    def act(self) -> None:
        if self.active and self.stage.player_is_in(self._volume):
            self.stage.complete = True


class Checkpoint(Element[entities.Checkpoint]):
    """`amount` is 1 while this is where death restarts."""

    def build(self) -> None:
        self._volume = self.own_volume()
        self._spawn = Spawn(vector(self.entity.position), about(UP, self.entity.yaw))

    def act(self) -> None:
        if self.active and self.stage.checkpoint is not self._spawn and self.stage.player_is_in(self._volume):
            self.stage.checkpoint, self.changed_at = self._spawn, self.stage.time
        self.amount = float(self.stage.checkpoint is self._spawn)


class Hint(Element[entities.Hint]):
    def build(self) -> None:
        self._volume = self.own_volume()

    def begin(self) -> None:
        self.act()

    def act(self) -> None:
        if self.active and self.stage.player_is_in(self._volume):
            self.stage.hint = self.entity.text


class GunPickup(Element[entities.Gun]):
    """`amount` is 1 once it has been taken."""

    def build(self) -> None:
        self._volume = Volume(self.stage.space, [ball(vector(self.entity.position), PICKUP_RADIUS)])

    def act(self) -> None:
        if self.active and not self.amount and self.stage.player_is_in(self._volume):
            self.amount, self.changed_at = 1.0, self.stage.time
            self.stage.gun.upgrade(self.entity.gives)
