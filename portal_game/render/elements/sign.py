"""The sign: pale text on a dark plaque. Long text is wrapped and set smaller, and it shrinks to fit its wall."""

from __future__ import annotations

import math

import numpy as np
from PIL import Image

from portal_game.geometry.portal import Portal
from portal_game.geometry.vectors import Vector
from portal_game.level.compiled import CompiledLevel
from portal_game.level.entities import Sign
from portal_game.render.elements.marks import LIFT, square
from portal_game.render.elements.style import power, shared
from portal_game.render.looks.easing import clamp
from portal_game.render.looks.elements import ElementLook
from portal_game.render.options import Options
from portal_game.render.scene import Blend, Material, Scene, SceneObject, Stencil
from portal_game.render.ui.text import CAP_HEIGHT, LINE_SPACING, Font, lay_out, rasterise
from portal_game.sim.snapshot import ElementState, Snapshot

EM_METRES = (0.1, 0.42)  # For the longest text, and for a word or two.
EM_PIXELS = (24, 96)
SHORT = 14  # Characters that are still set at the largest size.
WIDEST = 3.6  # Metres.
TALLEST = 4.0  # Metres.
MOST_PIXELS = 2048  # Down the picture: lines past that are left off.
MARGINS = (0.5, 0.14)  # Ems, at the sides and at the top and bottom.
_SHRINKING = (1.0, 0.85, 0.72, 0.6, 0.5)


class Look(ElementLook[Sign]):
    def __init__(self, level: CompiledLevel, index: int, entity: Sign) -> None:
        super().__init__(level, index, entity)
        self._frame = Portal("sign", entity.position, entity.normal)
        self._square, stencil = square(), _lettering(entity.text)
        self._material = Material(Blend.DECAL, "effects/sign.glsl", stencil, lit=False)
        metres, font = _size(entity.text)
        rows, columns = stencil.coverage.shape
        half = Vector(1, columns, rows) * min(metres / font.size, TALLEST / rows) / 2
        self._half = half * next((share for share in _SHRINKING if self._fits(half * share)), 1.0)

    def show(self, scene: Scene, state: ElementState, snapshot: Snapshot, options: Options) -> None:
        frame, half = self._frame, self._half
        shape = (power(state, snapshot), half.y, half.z, 0.0)
        place = frame.position + frame.normal * LIFT
        scene.add(SceneObject(self._square, place, frame.rotation, half, self._material, parameters=shape))

    def _fits(self, half: Vector) -> bool:
        """Whether there is wall behind each corner, and none in front."""
        solid, world = self.level.solid, self._frame.world
        return all(
            solid.contains(world(Vector(-0.02, y, z))) and not solid.contains(world(Vector(0.02, y, z)))
            for y in (-half.y, half.y)
            for z in (-half.z, half.z)
        )


def _size(text: str) -> tuple[float, Font]:
    """Metres to the em, and the font."""
    metres = clamp(EM_METRES[1] * (SHORT / max(len(text), 1)) ** 0.3, *EM_METRES)
    return metres, Font.of(clamp(EM_PIXELS[1] * metres / EM_METRES[1], *EM_PIXELS), "bold")


@shared
def _lettering(text: str) -> Stencil:
    metres, font = _size(text)
    pitch, (side, top) = font.size * LINE_SPACING, (font.size * margin for margin in MARGINS)
    lines = lay_out(text, font, WIDEST / metres * font.size - 2 * side)[: int((MOST_PIXELS - 2 * top) / pitch)]
    width = math.ceil(max(line.width for line in lines) + 2 * side)
    picture = Image.new("L", (width, math.ceil(len(lines) * pitch + 2 * top)))
    for number, line in enumerate(lines):
        baseline = top + (number + 0.5) * pitch + CAP_HEIGHT * font.size / 2
        for word, start in line.words:
            coverage, left, rise = rasterise(word, font)
            picture.paste(255, (round((width - line.width) / 2 + start) + left, round(baseline) + rise), coverage)
    return Stencil(np.array(picture))
