"""The pixels that a large opening is sure to cover, so that the wall behind it can be scissored away there.

The box-mask alone gives the same picture. But a software renderer shades every pixel that it then discards, and with
MSAA also every one that fails the depth test; as the eye nears a portal, that is a whole screen of wall for nothing.
"""

from __future__ import annotations

from collections.abc import Mapping

from portal_game.geometry.portal import Portal
from portal_game.render.camera import Camera, Rectangle
from portal_game.render.uniforms import PortalLook
from portal_game.render.views import View

LEAST_AREA = 20_000  # Square pixels. A smaller opening does not repay three more draw calls.
_SHARES = (1.0, 0.88, 0.76, 0.67, 0.55)  # Of the opening's bounds, tried in turn. 0.707 fits an ellipse seen head-on.
_WELL_INSIDE = 0.97  # Of the opening's radius.


def uncovered(view: View, looks: Mapping[str, PortalLook]) -> tuple[Portal, list[Rectangle]] | None:
    """The view's largest opening, and scissors (x, y, width, height) for all that it may leave in sight."""
    opening = max(view.openings, key=lambda opening: opening.area, default=None)
    if opening is None or opening.area < LEAST_AREA:
        return None
    portal, camera = opening.link.entry, view.camera
    most = _WELL_INSIDE * looks[portal.name].size
    for share in _SHARES:
        left, bottom, right, top = opening.rectangle
        across, up = round((right - left) * (1 - share) / 2), round((top - bottom) * (1 - share) / 2)
        left, bottom, right, top = left + across, bottom + up, right - across, top - up
        # The opening is convex on screen, so it covers whatever lies between four corners that it covers.
        if all(_radius(camera, portal, x, y) < most for x in (left, right) for y in (bottom, top)):
            (x, y, *_), (width, height) = camera.rectangle, camera.size
            left, bottom, right, top = left - x, bottom - y, right - x, top - y
            strips = [
                (0, 0, width, bottom),
                (0, top, width, height - top),
                (0, bottom, left, top - bottom),
                (right, bottom, width - right, top - bottom),
            ]
            return portal, [strip for strip in strips if strip[2] > 0 and strip[3] > 0]
    return None


def _radius(camera: Camera, portal: Portal, x: float, y: float) -> float:
    lens = camera.lens
    right, up = (x - lens.center_x) / lens.focal_x, (y - lens.center_y) / lens.focal_y
    direction = portal.local_direction(camera.forward + camera.right * right + camera.up * up)
    eye = portal.local(camera.eye)
    return portal.radius(eye - direction * (eye.x / direction.x)) if direction.x < -1e-9 else float("inf")
