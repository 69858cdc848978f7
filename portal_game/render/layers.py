"""The 32-bit layer mask. An object is drawn in a view when its layer is among the bits of that view's camera."""

from __future__ import annotations

from enum import IntFlag


class Layer(IntFlag):
    NONE = 0
    WORLD = 1 << 0  # Brushes, glass and lamps.
    PROPS = 1 << 1  # Cubes and puzzle elements.
    PORTALS = 1 << 2  # Openings, rims and shots.
    BODY = 1 << 3  # The player as others see them, with the gun in hand.
    GUN = 1 << 4  # The first-person gun.
    UI = 1 << 5
    DEBUG = 1 << 6
    ALL = 0xFFFFFFFF


LAYERS = {str(layer.name).lower(): layer for layer in Layer}

# What belongs to the player's own eyes. Cameras behind portals and free cameras lack these bits.
FIRST_PERSON = Layer.GUN | Layer.UI
