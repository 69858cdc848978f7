"""A short run of the soak. `scripts/soak.py` plays the long one."""

from collections import Counter

from tests.support.soak import play_game


def test_restless_play_in_random_rooms_breaks_no_rule():
    counts = sum((play_game(seed, seconds=15) for seed in range(15)), Counter())
    assert min(counts["player crossings"], counts["cube crossings"], counts["portals placed"]) > 40 and counts["grabs"]


def test_a_blow_through_a_portal_that_opened_in_the_same_tick_is_accounted_for():
    """In this game a shot links a falling player to a cube that lies in the other portal."""
    assert play_game(379, seconds=26)["portals placed"]
