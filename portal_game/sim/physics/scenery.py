"""All that stands still: the level's rock and glass, and fixtures such as buttons and shut doors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from portal_game.geometry.convex import Convex
from portal_game.geometry.portal import Portal
from portal_game.geometry.vectors import Vector
from portal_game.sim.physics import groups
from portal_game.sim.physics.engine import Engine
from portal_game.sim.physics.hulls import Hull

FRICTION = 1.0  # PyBullet multiplies the two sides' frictions, so this leaves the choice to the body.


class Scenery:
    def __init__(self, engine: Engine, pieces: Sequence[Convex]) -> None:
        self._engine = engine
        self._handles: dict[Hull, int] = {}
        self._pieces = [Hull(engine, piece) for piece in pieces]
        self._lows = np.array([hull.low for hull in self._pieces]).reshape(-1, 3)
        self._highs = np.array([hull.high for hull in self._pieces]).reshape(-1, 3)
        self._fixtures: list[Hull] = []
        for hull in self._pieces:
            self._filter(hull, solid=True)

    def set_fixture(self, hull: Hull, solid: bool) -> None:
        self._fixtures = [other for other in self._fixtures if other is not hull] + [hull] * solid
        self._filter(hull, solid)

    def _filter(self, hull: Hull, solid: bool) -> None:
        if hull not in self._handles:
            self._handles[hull] = self._engine.add(hull.shape, FRICTION)
            self._engine.place(self._handles[hull], hull.center)
        self._engine.set_filter(self._handles[hull], groups.WORLD * solid, groups.SCENERY_MASK * solid)

    def before(self, portal: Portal, depth: float, margin: float) -> list[Hull]:
        """The hulls that may reach into the box `depth` out from `portal` and `margin` beyond its edges."""
        half = Vector(depth / 2, portal.half_width + margin, portal.half_height + margin)
        axes = np.array([portal.normal, portal.left, portal.up])
        center, size = np.array(portal.position + portal.normal * half.x), np.array(half)
        reach = size @ np.abs(axes)
        near = np.flatnonzero(((self._lows < center + reach) & (self._highs > center - reach)).all(axis=1))
        found = []
        for hull in [self._pieces[index] for index in near] + self._fixtures:
            local = (hull.convex.vertices - center) @ axes.T
            if (local.min(axis=0) < size).all() and (local.max(axis=0) > -size).all():
                found.append(hull)
        return found
