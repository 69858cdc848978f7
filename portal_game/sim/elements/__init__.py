"""The behaviour of each kind of entity. A new one is a subclass of `base.Element` and a line in this table."""

from __future__ import annotations

from typing import Any

from portal_game.level import entities
from portal_game.sim.elements import (
    button,
    cube,
    door,
    fields,
    laser,
    launcher,
    platform,
    portal,
    relay,
    switch,
    trigger,
    zones,
)
from portal_game.sim.elements.base import Element

BEHAVIOURS: dict[type[entities.Entity], type[Element[Any]]] = {
    entities.Cube: cube.Cube,
    entities.GunPortal: portal.GunPortal,
    entities.PortalPair: portal.PortalPair,
    entities.Trigger: trigger.Trigger,
    entities.Exit: zones.Exit,
    entities.Button: button.Button,
    entities.Switch: switch.Switch,
    entities.Receiver: laser.Receiver,
    entities.Relay: relay.Relay,
    entities.Door: door.Door,
    entities.Dispenser: cube.Dispenser,
    entities.Fizzler: fields.Fizzler,
    entities.Hazard: fields.Hazard,
    entities.Checkpoint: zones.Checkpoint,
    entities.Gun: zones.GunPickup,
    entities.Launcher: launcher.Launcher,
    entities.Platform: platform.Platform,
    entities.Laser: laser.Laser,
    entities.Light: Element,
    entities.Hint: zones.Hint,
    entities.Sign: Element,
}
