"""The portals that a level starts with: the gun's, and fixed pairs."""

from __future__ import annotations

from portal_game.level import entities
from portal_game.sim.elements.base import Element
from portal_game.sim.stage import ALWAYS


class GunPortal(Element[entities.GunPortal]):
    def build(self) -> None:
        for portal in self.entity.portals().values():
            self.stage.gun.put(portal, ALWAYS)


class PortalPair(Element[entities.PortalPair]):
    def build(self) -> None:
        first, second = self.entity.portals().values()
        self._names = first.name, second.name
        for portal in (first, second):
            self.stage.portals.add(portal, ALWAYS)

    def begin(self) -> None:
        self.act()

    def act(self) -> None:
        self.stage.portals.set_open(*self._names, self.active, self.stage.time)
