"""The level's rock on the GPU: one vertex buffer, with the surfaces that hold a portal first in the index buffer."""

from __future__ import annotations

from collections.abc import Sequence

import moderngl
import numpy as np
from numpy.typing import NDArray

from portal_game.geometry.portal import Portal
from portal_game.geometry.surfaces import Surface
from portal_game.geometry.vectors import Vector
from portal_game.render.lighting.atlas import Atlas
from portal_game.render.store import Store, vertex_array

MATERIALS = {"panel": 0, "metal": 1, "light": 2}  # As in shaders/lib/materials.glsl.
MASK_HALF_DEPTH = 0.02  # Metres, as in shaders/surface.frag.

_LAYOUT = {"in_position": 3, "in_normal": 3, "in_tangent": 3, "in_uv": 4, "in_material": 1}
_PATTERN_REPEATS = 64.0  # Metres. Whole multiples are taken off texture coordinates, to keep their precision.


class LevelSurfaces:
    def __init__(self, store: Store, surfaces: Sequence[Surface], atlas: Atlas, origin: Vector) -> None:
        """`store` is to own the buffers. `surfaces` must not be empty. Positions are stored relative to `origin`."""
        self._store = store
        counts = np.array([len(surface.points) for surface in surfaces])
        starts = np.cumsum(counts) - counts
        owner = np.repeat(np.arange(len(surfaces)), counts)
        points = np.array([point for surface in surfaces for point in surface.points])
        self._planes = np.array([surface.plane for surface in surfaces])
        self._low, self._high = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)

        axes = np.array([surface.texture for surface in surfaces])
        axes[:, :, 3] += (
            np.round((axes[:, :, :3] @ tuple(origin) - axes[:, :, 3]) / _PATTERN_REPEATS) * _PATTERN_REPEATS
        )
        uv = np.einsum("nij,nj->ni", axes[owner, :, :3], points) - axes[owner, :, 3]
        materials = np.array([MATERIALS.get(surface.material, MATERIALS["metal"]) for surface in surfaces])
        columns = (points - tuple(origin), self._planes[owner, :3], axes[owner, 0, :3], uv)
        vertices = np.column_stack([*columns, atlas.texels_of(points, owner) / atlas.size, materials[owner]])
        self._vertices = store.keep(store.context.buffer(vertices.astype(np.float32)))

        # Each surface is a fan: every point but its first and its last begins a triangle.
        rank = np.arange(len(points)) - starts[owner]
        second = np.nonzero((rank > 0) & (rank < counts[owner] - 1))[0]
        self._owner = owner[second]
        self._triangles = np.column_stack([starts[self._owner], second, second + 1]).astype(np.uint32)
        self._indices = store.keep(store.context.buffer(self._triangles, dynamic=True))
        self._holders: dict[Portal, NDArray[np.bool_]] = {}
        self._masked = 0  # Triangles.

    def hold(self, portals: Sequence[Portal]) -> None:
        """Sorts the surfaces that these portals lie on to the front. Free unless one has changed."""
        if list(self._holders) == portals:
            return
        known = self._holders
        self._holders = {portal: known[portal] if portal in known else self._under(portal) for portal in portals}
        masked = np.any([*self._holders.values(), np.zeros(len(self._planes), bool)], axis=0)[self._owner]
        self._masked = int(masked.sum())
        self._indices.write(np.concatenate([self._triangles[masked], self._triangles[~masked]]))

    def draw(self, plain: moderngl.Program, masked: moderngl.Program | None) -> int:
        """Returns the number of draw calls. `masked` is None in a view that sees no opening."""
        split = self._masked if masked else 0
        rest = len(self._triangles) - split
        if masked and split:
            self._array(masked).render(vertices=3 * split)
        if rest:
            self._array(plain).render(vertices=3 * rest, first=3 * split)
        return bool(split) + bool(rest)

    def _array(self, program: moderngl.Program) -> moderngl.VertexArray:
        return self._store.get(program.glo, lambda: vertex_array(program, self._vertices, _LAYOUT, self._indices))

    def _under(self, portal: Portal) -> NDArray[np.bool_]:
        corners = np.array([tuple(corner) for corner in portal.corners()])
        normals = self._planes[:, :3]
        on_plane = np.abs(normals @ tuple(portal.position) - self._planes[:, 3]) < MASK_HALF_DEPTH
        near = (self._low < corners.max(0) + MASK_HALF_DEPTH) & (self._high > corners.min(0) - MASK_HALF_DEPTH)
        return np.asarray(on_plane & (normals @ tuple(portal.normal) > 0.9) & near.all(axis=1))
