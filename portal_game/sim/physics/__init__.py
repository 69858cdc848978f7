"""Rigid bodies that pass through portals. `Space` is the way in; only `engine` speaks to PyBullet."""
