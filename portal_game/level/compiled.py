"""A level that is ready to play: checked, with its groups written out and its geometry built. Never changed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from portal_game.geometry.bsp import Node
from portal_game.geometry.convex import Convex
from portal_game.geometry.operands import Content
from portal_game.geometry.solid import Solid
from portal_game.geometry.surfaces import Surface
from portal_game.level.entities import Entity
from portal_game.level.problems import Position, Trail, path_text
from portal_game.level.schema import Level, Player
from portal_game.level.steps import Step


@dataclass(frozen=True, slots=True)
class Origin:
    """Where a brush or an entity is written."""

    trail: Trail
    line: int
    column: int
    id: str | None

    @property
    def path(self) -> str:
        """Such as "brushes[2]" or "groups.doorway.brushes[0]"."""
        return path_text(self.trail)


@dataclass(frozen=True, eq=False, repr=False)
class CompiledLevel:
    source: Level  # As written.
    path: Path | None  # None if it did not come from a file.
    title: str
    player: Player
    entities: list[Entity]
    solution: list[Step] | None
    solid: Solid  # Answers for points and rays.
    volumes: Mapping[int, Solid]  # By index in `entities`. Each has `pieces`, `surfaces`, `bounds` and `contains`.
    brush_origins: list[Origin]  # By the `brush` of a Surface or a Hit.
    entity_origins: list[Origin]
    locate: Callable[[Trail], Position] = field(repr=False)  # The line and column of any value in the file.

    def __repr__(self) -> str:
        return f"CompiledLevel({self.title!r})"

    @property
    def surfaces(self) -> list[Surface]:
        """All that is drawn of rock and glass."""
        return self.solid.surfaces

    @property
    def rock(self) -> list[Convex]:
        return self.solid.rock

    @property
    def glass(self) -> list[Convex]:
        return self.solid.glass

    @property
    def open_cells(self) -> list[Convex]:
        return self.solid.tree.cells(Content.OPEN)

    @property
    def stats(self) -> dict[str, float]:
        nodes = list(self.solid.tree.walk())
        return {
            "brushes": len(self.brush_origins),
            "polygons": len(self.surfaces),
            "convex_pieces": len(self.solid.pieces),
            "bsp_nodes": sum(isinstance(node, Node) for node, _ in nodes),
            "bsp_depth": max(depth for _, depth in nodes),
            "splits": self.solid.tree.splits,
            "empty_volume": round(self.solid.volume(Content.OPEN), 6),
        }
