"""Which portals are out, and which of them lead somewhere."""

from __future__ import annotations

from dataclasses import replace

from portal_game.geometry.portal import Link, Portal
from portal_game.sim.snapshot import ClosingPortal, PortalState

COLORS = ("blue", "orange")
CLOSING_SECONDS = 1.0  # For which a portal that has gone is remembered, to be drawn closing.


class Portals:
    """`states` is replaced on every change, never changed in place, so snapshots can share it."""

    def __init__(self) -> None:
        self.states: dict[str, PortalState] = {}
        self.links: list[Link] = []
        self._closing: tuple[ClosingPortal, ...] = ()

    def closing(self, time: float) -> tuple[ClosingPortal, ...]:
        self._closing = tuple(old for old in self._closing if time - old.closed_at < CLOSING_SECONDS)
        return self._closing

    def add(self, portal: Portal, time: float, fired: bool = False) -> None:
        """Put `portal` out, leading nowhere yet, in place of the one of that name."""
        self.remove(portal.name, time)
        self.states = {**self.states, portal.name: PortalState(portal, None, time, time, fired)}

    def remove(self, name: str, time: float) -> None:
        if old := self.states.get(name):
            if old.link:
                self.set_open(name, old.link.exit.name, False, time)
            self._closing += (ClosingPortal(old.portal, time),)
            self.states = {other: state for other, state in self.states.items() if other != name}

    def set_open(self, first: str, second: str, is_open: bool, time: float) -> None:
        """Join two portals or part them. Nothing happens unless both are out."""
        if first not in self.states or second not in self.states or bool(self.states[first].link) == is_open:
            return
        link = Link(self.states[first].portal, self.states[second].portal) if is_open else None
        self.states = {
            **self.states,
            first: replace(self.states[first], link=link, linked_at=time),
            second: replace(self.states[second], link=link and link.reverse, linked_at=time),
        }
        self.links = [state.link for state in self.states.values() if state.link]
