"""The seam for puzzle elements' looks, which live in `portal_game.render.elements`.

An entity of type T is shown by the class `Look` in the module named T there, if there is one. Only the modules that a
level needs are imported. What shows the level as a whole, such as the trails of its wiring, is the `Look` of the module
named `wiring`.
"""

from __future__ import annotations

import importlib
import importlib.util
from typing import Any, Generic, TypeVar

from portal_game.level.compiled import CompiledLevel
from portal_game.level.entities import Entity
from portal_game.render.options import Options
from portal_game.render.scene import Scene
from portal_game.sim.snapshot import ElementState, Snapshot

_PACKAGE = "portal_game.render.elements"
_STATELESS = ElementState(active=True)

EntityType = TypeVar("EntityType", bound=Entity)


class LevelLook:
    """Made once for each load of a level. It keeps no state between frames: any snapshot can be drawn at any time."""

    def __init__(self, level: CompiledLevel) -> None:
        self.level = level

    def add_to(self, scene: Scene, snapshot: Snapshot, options: Options) -> None:
        raise NotImplementedError


class ElementLook(LevelLook, Generic[EntityType]):
    """Build meshes and the objects that never change in `__init__`; place and tint the rest in `show`."""

    def __init__(self, level: CompiledLevel, index: int, entity: EntityType) -> None:
        super().__init__(level)
        self.index = index  # In `level.entities`, `level.volumes` and `snapshot.elements`.
        self.entity = entity

    def add_to(self, scene: Scene, snapshot: Snapshot, options: Options) -> None:
        self.show(scene, snapshot.elements.get(self.index, _STATELESS), snapshot, options)

    def show(self, scene: Scene, state: ElementState, snapshot: Snapshot, options: Options) -> None:
        raise NotImplementedError


def element_looks(level: CompiledLevel) -> list[LevelLook]:
    classes = {name: _look_class(name) for name in {entity.type for entity in level.entities} | {"wiring"}}
    looks = [
        look(level, index, entity) for index, entity in enumerate(level.entities) if (look := classes[entity.type])
    ]
    return [*looks, classes["wiring"](level)] if classes["wiring"] else looks


def _look_class(name: str) -> Any:
    module = f"{_PACKAGE}.{name}"
    found = importlib.util.find_spec(_PACKAGE) and importlib.util.find_spec(module)
    return importlib.import_module(module).Look if found else None
