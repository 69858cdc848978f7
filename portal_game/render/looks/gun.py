"""The portal gun: its model, and the first-person view of it with sway and recoil."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache

from portal_game.geometry.portal import Link
from portal_game.geometry.vectors import FORWARD, ZERO, Rotation, Vector, about, euler_rotation, view_rotation
from portal_game.render.layers import Layer
from portal_game.render.looks.clones import second_light
from portal_game.render.mesh import Mesh, MeshBuilder, Paint
from portal_game.render.options import Color, Options
from portal_game.render.scene import Scene, SceneObject
from portal_game.sim.snapshot import Snapshot

GUN_FOV = 52.0  # Degrees. The first-person gun has its own lens, so a wide view does not stretch it.
IN_VIEW = Vector(0.62, -0.235, -0.2)  # Metres from the eye to the gun's origin, which is over its grip.
MUZZLE = Vector(0.36, 0, 0)
GRIP = Vector(-0.045, 0, -0.1)
FOREGRIP = Vector(0.13, 0, -0.075)
STRIDE = 2.6  # Metres for a step with each foot.
RECOIL_SECONDS = 0.3

_SHELL = Paint((0.9, 0.9, 0.89), gloss=0.8)
_DARK = Paint((0.13, 0.14, 0.17), gloss=0.65)
_STEEL = Paint((0.5, 0.53, 0.58), gloss=0.9)
_CHARGE = Paint(emission=2.4, tinted=True)
_LIGHT_REACH = 1.0  # Metres from a portal within which the gun takes some of the other side's light.


def build_gun(builder: MeshBuilder, sides: int) -> None:
    """It points along +X. What glows is `tinted`."""
    stock = [(-0.2, 0), (-0.196, 0.03), (-0.18, 0.056), (-0.15, 0.074), (-0.1, 0.084), (-0.03, 0.086), (0.03, 0.08)]
    builder.lathe(ZERO, FORWARD, [*stock, (0.06, 0.074), (0.062, 0.05)], _SHELL, sides)
    builder.lathe(ZERO, FORWARD, [(-0.084, 0.083), (-0.083, 0.0875), (-0.066, 0.088), (-0.065, 0.083)], _DARK, sides)
    builder.box((-0.03, 0, 0.078), (0.19, 0.04, 0.03), _DARK, bevel=0.01)
    builder.box((-0.025, 0, 0.091), (0.13, 0.011, 0.008), _CHARGE, bevel=0.003)
    # The charge, behind cooling rings.
    builder.lathe(ZERO, FORWARD, [(0.06, 0.04), (0.2, 0.04)], _CHARGE, sides)
    for x in (0.07, 0.102, 0.134, 0.166):
        builder.cylinder((x, 0, 0), (x + 0.017, 0, 0), 0.058, _DARK, bevel=0.004 * (sides > 12), sides=sides)
    builder.lathe(
        ZERO, FORWARD, [(0.195, 0.03), (0.197, 0.062), (0.215, 0.068), (0.26, 0.062), (0.29, 0.05)], _SHELL, sides
    )
    builder.lathe(ZERO, FORWARD, [(0.29, 0.05), (0.31, 0.046), (0.312, 0.034), (0.3, 0.03)], _DARK, sides)
    builder.lathe(ZERO, FORWARD, [(0.3, 0.03), (0.312, 0)], _CHARGE, sides)
    # A ring floats ahead of the muzzle, on three rails.
    builder.lathe(ZERO, FORWARD, [(0.335, 0.062), (0.335, 0.078), (0.362, 0.072), (0.362, 0.062)], _DARK, sides)
    builder.lathe(ZERO, FORWARD, [(0.362, 0.062), (0.333, 0.06), (0.333, 0.068)], _CHARGE, sides)
    for turn in (60, 180, 300):
        with builder.placed(rotation=about(FORWARD, turn)):
            builder.box((0.19, 0, 0.072), (0.32, 0.014, 0.012), _STEEL, bevel=0.004 * (sides > 12))
    with builder.placed(GRIP, euler_rotation((0, 18, 0))):
        builder.box(ZERO, (0.05, 0.036, 0.13), _DARK, bevel=0.012)


@cache
def gun_mesh() -> Mesh:
    builder = MeshBuilder()
    build_gun(builder, sides=28)
    return builder.build()


def charge_color(snapshot: Snapshot, options: Options) -> Color:
    """That of the last shot."""
    fired = [(shot.fired_at, shot.color) for shot in snapshot.shots]
    fired += [(snapshot.portals[name].placed_at, name) for name in ("blue", "orange") if name in snapshot.portals]
    return options.portal_colors[max(fired, key=lambda shot: shot[0], default=(0, "blue"))[1] == "orange"]


def recoil(snapshot: Snapshot) -> float:
    """Leaps to 1 just after a shot, and eases back to 0."""
    age = (snapshot.time - max((shot.fired_at for shot in snapshot.shots), default=-math.inf)) / RECOIL_SECONDS
    return 9.48 * age * (1 - age) ** 3 if 0 < age < 1 else 0.0


def sway(snapshot: Snapshot) -> tuple[float, float]:
    """From -1 to 1, to the side and upward. It follows the distance walked, so it holds still when the feet do."""
    phase = snapshot.player.walked * math.tau / STRIDE
    return math.sin(phase), math.sin(2 * phase)


def add_gun(
    scene: Scene, snapshot: Snapshot, options: Options, eye: Vector, view: Rotation, links: Sequence[Link]
) -> None:
    kick, (aside, upward) = recoil(snapshot), sway(snapshot)
    swing = 0.003 + 0.006 * options.bob
    lowered = 0.05 if snapshot.player.holding else 0.0
    offset = IN_VIEW + Vector(-0.055 * kick, aside * swing, 0.6 * upward * swing - lowered)
    gun = SceneObject(
        gun_mesh(),
        eye + view * offset,
        view * view_rotation(4, 3 + 5 * kick, -8),
        tint=charge_color(snapshot, options),
        glow=1 + 2.5 * kick,
        layer=Layer.GUN,
        lit_at=eye,
    )
    for link in links:
        if 0 <= link.entry.distance(eye) < _LIGHT_REACH and link.entry.covers(link.entry.local(eye)):
            gun.second_light = second_light(eye, _LIGHT_REACH, link)
    scene.add(gun)
