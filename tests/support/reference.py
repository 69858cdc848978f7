"""What a level means, worked out by ray casting alone: no BSP, no OpenGL, no physics.

It shares no code with the game, so the two can be held against each other.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Json = dict[str, Any]

PORTAL_HALF = np.array([1.0, 1.5])
CUBE_HALF = 0.3
RIM = 0.04  # Share of the opening's radius, either side of its edge, that is never judged.
BOX_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
SKEW = np.array([0.5377, 0.3188, 0.7805])  # A direction that runs along no likely face or edge.


def unit(vector: ArrayLike) -> Array:
    vector = np.asarray(vector, float)
    return vector / np.linalg.norm(vector, axis=-1, keepdims=True)


def rotation(degrees: ArrayLike) -> Array:
    """Turn about X, then Y, then Z."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    about_x = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    about_y = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    about_z = np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])
    return about_z @ about_y @ about_x


@dataclass
class Portal:
    position: Array
    axes: Array  # Columns: normal, up x normal, up.
    size: Any = None  # Of a rimless rectangle.

    @classmethod
    def read(cls, data: Json, size: Any = None) -> Portal:
        normal = unit(data["normal"])
        up = np.asarray(data.get("up", [1, 0, 0] if abs(normal[2]) > 0.999 else [0, 0, 1]), float)
        up = unit(up - normal * (up @ normal))
        return cls(np.asarray(data["position"], float), np.stack([normal, np.cross(up, normal), up], 1), size)

    def local(self, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.position) @ self.axes

    def radius(self, points: ArrayLike) -> Array:
        """Below 1 inside the opening."""
        if self.size:
            return np.abs(self.local(points)[..., 1:] * 2 / self.size).max(-1)
        return np.linalg.norm(self.local(points)[..., 1:] / PORTAL_HALF, axis=-1)

    def turn(self, exit: Portal) -> Array:
        return exit.axes @ np.diag([-1.0, -1.0, 1.0]) @ self.axes.T

    def carry(self, exit: Portal, points: ArrayLike) -> Array:
        return (np.asarray(points) - self.position) @ self.turn(exit).T + exit.position


def links(level: Json) -> list[tuple[Portal, Portal]]:
    """Every (entry, exit) that the level starts with."""
    entities = level.get("entities", [])
    pairs = [(e["a"], e["b"], e.get("size")) for e in entities if e["type"] == "portal_pair"]
    gun = [e for e in entities if e["type"] == "portal"]
    if len(gun) == 2:
        pairs.append((gun[0], gun[1], None))
    ends = [(Portal.read(a, size), Portal.read(b, size)) for a, b, size in pairs]
    return ends + [(b, a) for a, b in ends]


def polyhedron(brush: Json) -> tuple[Array, list[list[int]]]:
    shape = brush.get("shape", "box")
    if shape == "box":
        xs, ys, zs = zip(brush["min"], brush["max"], strict=True)
        vertices, faces = [[x, y, z] for x in xs for y in ys for z in zs], BOX_FACES
    elif shape == "prism":
        n = len(brush["outline"])
        vertices = [[x, y, z] for z in (brush["bottom"], brush["top"]) for x, y in brush["outline"]]
        faces = [list(range(n))[::-1], list(range(n, 2 * n))]
        faces += [[i, (i + 1) % n, n + (i + 1) % n, n + i] for i in range(n)]
    else:
        vertices, faces = brush["vertices"], brush["faces"]
    scaled = np.asarray(vertices, float) * brush.get("scale", [1, 1, 1])
    return scaled @ rotation(brush.get("rotation", [0, 0, 0])).T + brush.get("position", [0, 0, 0]), faces


class Solid:
    """The level's rock: a point is in it unless the last brush that holds the point subtracts."""

    def __init__(self, brushes: list[Json]) -> None:
        self.adds = np.array([True] + [b.get("op", "add") == "add" for b in brushes])
        corners, owners = [], []
        for index, brush in enumerate(brushes):
            vertices, faces = polyhedron(brush)
            for number, face in enumerate(faces):
                # A fan covers a concave face rightly when crossings are counted by parity.
                for i in range(1, len(face) - 1):
                    corners.append(vertices[[face[0], face[i], face[i + 1]]])
                    owners.append((index, index * 1000 + number))
        a, b, c = np.moveaxis(np.array(corners), 1, 0)
        normal = np.cross(b - a, c - a)
        real = np.linalg.norm(normal, axis=1) > 1e-12
        self.brush, self.face = np.array(owners)[real].T
        self.basis = np.linalg.inv(np.stack([b - a, c - a, normal], 2)[real])
        self.offset = np.einsum("tij,tj->ti", self.basis, a[real])

    def _crossings(self, origins: Array, directions: Array) -> Array:
        o = [origins @ self.basis[:, i].T - self.offset[:, i] for i in range(3)]
        d = [directions @ self.basis[:, i].T for i in range(3)]
        with np.errstate(divide="ignore", invalid="ignore"):
            t = -o[2] / d[2]
            u, v = o[0] + t * d[0], o[1] + t * d[1]
            return np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 1e-7), t, np.inf)

    def _rock(self, inside: Array) -> Array:
        return self.adds[(inside * np.arange(1, len(self.adds), dtype=np.int16)).max(-1)]

    def contains(self, points: ArrayLike) -> Array:
        points = np.atleast_2d(np.asarray(points, float))
        member = (self.brush[:, None] == np.arange(len(self.adds) - 1)).astype(np.float32)
        found = []
        for part in np.array_split(points, len(points) // 2000 + 1):
            crossed = np.isfinite(self._crossings(part, np.broadcast_to(SKEW, part.shape)))
            found.append(self._rock(crossed @ member % 2 == 1))
        return np.concatenate(found)

    def cast(self, origins: Array, directions: Array) -> tuple[Array, Array]:
        """Distance to the first rock along each ray, and a number for the face met there."""
        parts = np.array_split(np.arange(len(origins)), len(origins) // 2000 + 1)
        distance, face = zip(*(self._cast(origins[p], directions[p]) for p in parts), strict=True)
        return np.concatenate(distance), np.concatenate(face)

    def _cast(self, origins: Array, directions: Array) -> tuple[Array, Array]:
        t = self._crossings(origins, directions)
        order = np.argsort(t, 1)[:, : max(1, np.isfinite(t).sum(1).max())]
        t = np.take_along_axis(t, order, 1)
        flips = (self.brush[order][..., None] == np.arange(len(self.adds) - 1)) & np.isfinite(t)[..., None]
        passed = np.logical_xor.accumulate(flips, 1)
        with np.errstate(invalid="ignore"):
            settled = np.diff(t, append=np.inf, axis=1) > 1e-7  # Coplanar faces act as one.
        first = (self._rock(passed ^ passed[:, -1:]) & settled).argmax(1)
        rows = np.arange(len(t))
        return t[rows, first], self.face[order[rows, first]]


@dataclass
class Sight:
    position: Array
    distance: Array
    hops: Array  # Portals passed.
    surface: Array  # Negative on cubes.
    near_rim: Array


def _cubes(level: Json) -> list[tuple[Array, Array, Portal | None]]:
    """Each cube, and the clone of each that straddles a portal: centre, axes, the portal that cuts it."""
    found: list[tuple[Array, Array, Portal | None]] = []
    for cube in (e for e in level.get("entities", []) if e["type"] == "cube"):
        centre, axes = np.asarray(cube["position"], float), rotation(cube.get("rotation", [0, 0, 0]))
        cut = None
        for entry, exit in links(level):
            reach = CUBE_HALF * np.abs(entry.axes[:, 0] @ axes).sum()
            if 0 <= entry.local(centre)[0] < reach and entry.radius(centre) < 1:
                cut = entry
                found.append((entry.carry(exit, centre), entry.turn(exit) @ axes, exit))
        found.append((centre, axes, cut))
    return found


def follow(level: Json, eye: ArrayLike, directions: Array, most_hops: int) -> Sight:
    """Follow rays through portals. One that would pass more than `most_hops` ends with one hop too many."""
    solid, doors, cubes, n = Solid(level["brushes"]), links(level), _cubes(level), len(directions)
    seen = Sight(
        np.tile(np.asarray(eye, float), (n, 1)), np.zeros(n), np.zeros(n, int), np.zeros(n, int), np.zeros(n, bool)
    )
    live, d = np.arange(n), directions.copy()
    for _ in range(most_hops + 1):
        o = seen.position[live]
        t, surface = solid.cast(o, d)
        for number, (centre, axes, cut) in enumerate(cubes):
            with np.errstate(divide="ignore", invalid="ignore"):
                slabs = (np.array([-CUBE_HALF, CUBE_HALF])[:, None, None] - (o - centre) @ axes) / (d @ axes)
            enter, leave = slabs.min(0).max(1), slabs.max(0).min(1)
            hit = (enter < leave) & (enter > 0) & (enter < t)
            if cut is not None:
                hit &= cut.local(o + d * enter[:, None])[:, 0] > 0
            t, surface = np.where(hit, enter, t), np.where(hit, -1 - number, surface)
        points = o + d * t[:, None]
        seen.position[live], seen.surface[live] = points, surface
        seen.distance[live] += t
        onward, turned = np.zeros(len(live), bool), d.copy()
        for entry, exit in doors:
            on_plane = (np.abs(entry.local(points)[:, 0]) < 1e-5) & (d @ entry.axes[:, 0] < 0) & (surface >= 0)
            radius = entry.radius(points)
            seen.near_rim[live] |= on_plane & (np.abs(radius - 1) < RIM)
            through = on_plane & (radius < 1)
            seen.position[live[through]] = entry.carry(exit, points[through]) + exit.axes[:, 0] * 2e-5
            turned[through] = d[through] @ entry.turn(exit).T
            onward |= through
        live, d = live[onward], turned[onward]
        seen.hops[live] += 1
        if not len(live):
            break
    return seen


def picture(level: Json, camera: list[float], size: tuple[int, int], fov: float, most_hops: int) -> tuple[Sight, Array]:
    """What each pixel's centre sees, top row first, and which pixels lie clear of every edge."""
    width, height = size
    yaw, pitch, roll = [*camera[3:], 0.0][:3]
    forward, left, up = rotation([roll, -pitch, yaw]).T
    scale = np.tan(np.radians(fov) / 2) / (height / 2)

    def look(xs: Array, ys: Array) -> Sight:
        x, y = (g.reshape(-1, 1) for g in np.meshgrid(width / 2 - xs, height / 2 - ys))
        return follow(level, camera[:3], unit(forward + (left * x + up * y) * scale), most_hops)

    centres = look(np.arange(width) + 0.5, np.arange(height) + 0.5)
    corners = look(np.arange(width + 1.0), np.arange(height + 1.0))
    here = (centres.surface * 128 + centres.hops).reshape(height, width)
    around = (corners.surface * 128 + corners.hops).reshape(height + 1, width + 1)
    same = [around[y : y + height, x : x + width] == here for y in (0, 1) for x in (0, 1)]
    return centres, np.all(same, 0).ravel() & ~centres.near_rim
