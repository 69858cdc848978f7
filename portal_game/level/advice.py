"""Warnings: what is allowed, but probably not what the designer meant. Only `check` asks for them."""

from __future__ import annotations

from portal_game.geometry.idle import idle_brushes
from portal_game.geometry.operands import Content
from portal_game.geometry.portal import Portal
from portal_game.geometry.solid import Solid
from portal_game.geometry.vectors import UP, vector
from portal_game.level.brushes import PORTALABLE
from portal_game.level.compiled import CompiledLevel
from portal_game.level.groups import Layout
from portal_game.level.problems import Report, Trail, point_text, quoted
from portal_game.level.schema import Level
from portal_game.level.signals import names_in
from portal_game.level.siting import surface_behind
from portal_game.level.steps import Step, Until
from portal_game.level.wiring import Wiring

_FLOOR_GAP = 0.1  # Metres that a thing on the floor may be above it unremarked.
_EDGE_SHARE = 0.99  # Of the way from a portal's centre to the points of its edge that are tried.


def warn_of_unused(source: Level, layout: Layout, wiring: Wiring, solution: list[Step], report: Report) -> None:
    """What is written in a group counts as used if it is in any one copy."""
    awaited = {name for step in solution if isinstance(step, Until) for name in names_in(step.until)}
    pairs = list(zip(wiring.entities, layout.entities, strict=True))
    used = {entry.trail for entity, entry in pairs if entity.id in wiring.used or entity.id in awaited}
    for entity, entry in pairs:
        name = entry.item.id
        if entry.trail in used:
            continue
        if entity.is_input and name is None:
            report.warn(entry.trail, f"this {entity.type} has no id, so nothing can use it")
        elif name is not None and (entity.is_input or (entity.has_state and not entity.needs_id)):
            report.warn((*entry.trail, "id"), f"nothing uses the id {quoted(name)}")
    for name in source.groups.keys() - layout.used_groups:
        report.warn(("groups", name), f"the group {quoted(name)} is never placed, so it is not fully checked")
    for placement, trail, _ in layout.placements:
        for wire in placement.wires:
            if (*trail, "wires", wire) not in wiring.used_wires:
                report.warn((*trail, "wires", wire), f"nothing in the group uses the wire {quoted(wire)}")


def warn_of_geometry(level: CompiledLevel, report: Report) -> None:
    idle = idle_brushes(level.solid)
    busy = {origin.trail for number, origin in enumerate(level.brush_origins) if number not in idle}
    for operand in level.solid.operands:
        if (trail := level.brush_origins[operand.brush].trail) not in busy:
            report.warn(trail, f"this brush changes nothing: {_why_idle(operand.content)}")
    for entity, origin in zip(level.entities, level.entity_origins, strict=True):
        for place, portal in entity.portals().items():
            _warn_of_portal(level.solid, portal, (*origin.trail, *place), report, by_gun=not place)
        if point := entity.floor_point():
            floor = level.solid.ray(vector(point) + UP * _FLOOR_GAP / 2, -UP)
            if floor and floor.distance > 1.5 * _FLOOR_GAP:
                message = f"this {entity.type} is in the air; the floor below it is at {point_text(floor.point)}"
                report.warn((*origin.trail, "position"), message)


def _why_idle(content: Content) -> str:
    if content is Content.OPEN:
        return "its space is open already, or a later brush fills it"
    return "its space is solid already, or a later brush replaces it"


def _warn_of_portal(solid: Solid, portal: Portal, trail: Trail, report: Report, *, by_gun: bool) -> None:
    middle = surface_behind(solid, portal.position, portal.normal)
    if middle is None:
        return  # That is an error already.
    if by_gun and middle.material != PORTALABLE:
        report.warn((*trail, "position"), f"this portal is on {middle.material}, where the gun could not put it")
    corners = portal.corners()
    for point in [*corners, *((corner + corners[index - 1]) / 2 for index, corner in enumerate(corners))]:
        if not surface_behind(solid, portal.position + (point - portal.position) * _EDGE_SHARE, portal.normal):
            report.warn((*trail, "position"), f"this portal reaches past its surface, at {point_text(point)}")
            return
