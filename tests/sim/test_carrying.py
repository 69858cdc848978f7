"""Holding cubes."""

import pytest
from pyglm import glm

from portal_game.geometry.vectors import FORWARD
from tests.support.scenes import CEILING, EAST, FLOOR, NORTH, block, cube, events, level, play, portals, room


def grab(spot, yaw=0):
    return [{"aim": spot}, {"press": "use"}, {"look": [yaw, 0]}, {"wait": 0.6}]


def holding_through_a_portal():
    return level([room()], [*portals(EAST, NORTH), cube([5, 0, 0.3])], at=(3.5, 0, 0)), [
        *grab([5, 0, 0.3]),
        {"walk_to": [5.3, 0]},
        {"wait": 0.4},
    ]


@pytest.mark.parametrize(("x", "reached"), [(2.9, True), (3.5, False)])
def test_reach(x, reached):
    assert bool(events(play(level([room()], [cube([x, 0, 0.3])]), *grab([x, 0, 0.3])), "grab")) == reached


def test_no_grab_through_glass():
    scene = level([room(), block([1, -2, 0], [1.05, 2, 3], "glass")], [cube([2, 0, 0.3])])
    assert not events(play(scene, *grab([2, 0, 0.3])), "grab")


def test_it_is_held_upright_before_the_eye_and_faces_along_the_yaw():
    scene = level([room()], [cube([2, 0, 0.3], rotation=[90, 0, 160])])
    held = play(scene, *grab([2, 0, 0.3], yaw=90), {"wait": 0.5})[-1].cubes["cube"]
    assert tuple(held.position) == pytest.approx((0, 1.6, 1.65), abs=0.01)
    assert tuple(held.orientation * FORWARD) == pytest.approx((0, 1, 0), abs=0.01)


def test_a_throw_adds_five_metres_a_second():
    run = play(level([room()], [cube([2, 0, 0.3])]), *grab([2, 0, 0.3]), {"press": "throw"})
    assert run[-1].cubes["cube"].velocity.x == pytest.approx(5, abs=0.05) and events(run, "drop", body="cube")


def test_a_throw_on_the_far_side_goes_the_far_sides_way():
    scene, steps = holding_through_a_portal()
    thrown = play(scene, *steps, {"press": "throw"})[-1].cubes["cube"]
    assert tuple(thrown.velocity) == pytest.approx((0, -5, 0), abs=0.2)


def test_turning_away_brings_it_back_through_the_opening():
    scene, steps = holding_through_a_portal()
    run = play(scene, *steps, {"move": [0, 0], "seconds": 0.5, "turn": [240, 0]}, {"wait": 1})
    assert len(events(run, "teleport", body="cube")) == 2 and run[-1].player.holding == "cube"


@pytest.mark.parametrize("color", ["blue", "orange"])
def test_it_is_released_where_it_is_when_its_portal_moves(color):
    scene, steps = holding_through_a_portal()
    run = play(scene, *steps, {"look": [180, 0]}, {"fire": color}, {"wait": 1})
    assert run[-1].player.holding is None and list(run[-1].cubes) == ["cube"]
    assert tuple(run[-1].cubes["cube"].position) == pytest.approx((0, 5.1, 0.3), abs=0.15)


def test_it_is_dropped_when_a_wall_comes_between():
    scene = level([room(), block([1, 0.5, 0], [1.1, 6, 6]), block([1, -6, 0], [1.1, -0.5, 6])], [cube([1.8, 0, 0.3])])
    run = play(scene, *grab([1.8, 0, 0.3]), {"move": [0, 1], "seconds": 0.8}, {"wait": 1})
    assert events(run, "drop") and run[-1].cubes["cube"].position.x > 1.1


def test_it_keeps_up_in_an_endless_fall():
    scene = level([room()], [*portals(FLOOR, CEILING), cube([0.6, 0, 2.2])], at=(-0.9, 0, 1))
    run = play(scene, {"aim": [0.6, 0, 2.2]}, {"press": "use"}, {"look": [0, -30]}, {"wait": 5})
    assert run[-1].player.holding == "cube" and glm.length(run[-1].player.velocity) > 39


def test_dropping_it_underfoot_in_the_air_is_no_ladder():
    climb = [{"press": "jump"}, {"wait": 0.25}, {"press": "use"}, {"wait": 0.05}, {"press": "jump"}, {"press": "use"}]
    run = play(level([room()], [cube([1, 0, 0.3])]), *grab([1, 0, 0.3]), {"look": [0, -89]}, {"wait": 0.5}, *climb * 12)
    assert len(events(run, "grab")) > 6 and max(s.player.center.z for s in run) < 0.9 + 0.6 + 0.76


def test_against_a_wall_it_stays_out_of_the_players_face():
    run = play(level([room()], [cube([5, 0, 0.3])], at=(3, 0, 0)), *grab([5, 0, 0.3]), {"move": [1, 0], "seconds": 1.5})
    assert run[-1].player.holding and run[-1].cubes["cube"].position.z + 0.3 < run[-1].player.eye.z - 0.2
