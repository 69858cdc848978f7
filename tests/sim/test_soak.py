"""A short run of the soak. `scripts/soak.py` plays the long one."""

from collections import Counter

from tests.support.soak import play_game


def test_restless_play_in_random_rooms_breaks_no_rule():
    counts = sum((play_game(seed, seconds=15) for seed in range(15)), Counter())
    assert min(counts["player crossings"], counts["cube crossings"], counts["portals placed"]) > 40 and counts["grabs"]
