import numpy as np
import pytest

from portal_game.geometry.convex import Convex
from portal_game.geometry.polygon import area, merged
from portal_game.geometry.transform import Transform
from portal_game.geometry.vectors import UP, about

CUBE = Convex.box((0, 0, 0), (2, 2, 2))


def test_clip_keeps_the_inside():
    corner = CUBE.clip((2, 2, 2), 2)
    assert corner.volume == pytest.approx(1 / 6)
    assert corner.vertices.shape == (4, 3)
    assert corner.contains((0.1, 0.1, 0.1)) and not corner.contains((0.5, 0.5, 0.5))


def test_a_plane_that_only_touches_leaves_all_or_nothing():
    assert CUBE.clip((1, 0, 0), 2) is CUBE
    assert CUBE.clip((1, 0, 0), 0) is None
    assert CUBE.clip((1, 1, 0), 0) is None


def test_a_cut_through_edges_adds_no_corner():
    assert len(CUBE.clip((1, 1, 0), 2).vertices) == 6


@pytest.mark.parametrize("seed", range(5))
def test_the_halves_of_any_cut_are_closed_and_make_up_the_whole(seed):
    random, piece = np.random.default_rng(seed), CUBE
    for _ in range(12):
        normal = random.normal(size=3)
        normal /= np.linalg.norm(normal)
        halves = piece.split((*normal.tolist(), float(normal @ piece.center)))
        assert sum(half.volume for half in halves) == pytest.approx(piece.volume)
        piece = halves[0]
        assert len(piece.vertices) - sum(map(len, piece.faces)) / 2 + len(piece.faces) == 2
        assert (piece.vertices @ piece.planes[:, :3].T - piece.planes[:, 3]).max() < 1e-9


def test_planes_move_with_the_vertices():
    moved = CUBE.transformed(about(UP, 90), (10, 0, 0))
    assert moved.bounds == pytest.approx(np.array([[8, 0, 0], [10, 2, 2]]))
    assert moved.contains((9, 1, 1)) and not moved.contains((11, 1, 1))


def test_squares_merge_only_into_convex_polygons():
    squares = [
        ((x, y, 0), (x + 1, y, 0), (x + 1, y + 1, 0), (x, y + 1, 0)) for x, y in ((0, 0), (1, 0), (2, 0), (0, 1))
    ]
    assert sorted(map(area, merged(squares, (0, 0, 1)))) == [1, 3]


@pytest.mark.parametrize("angles", [(10, 20, 30), (0, 90, 40), (170, -90, 0), (0, 0, 0)])
def test_a_placed_rotation_is_the_product_of_both(angles):
    outer = Transform.of(rotation=(0, 0, 70), scale=(2, 2, 2))
    placed = Transform.of(rotation=outer.rotation(angles))
    assert placed.matrix == pytest.approx(outer.axes @ Transform.of(rotation=angles).matrix)
