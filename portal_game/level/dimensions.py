"""The sizes and rates that levels are designed round, and that checking, simulating and drawing all share."""

import math

TICKS_PER_SECOND = 120
TICK = 1 / TICKS_PER_SECOND  # Seconds.

GRAVITY = 15.0  # Metres a second squared.
TOP_SPEED = 40.0  # Metres a second, for every body.

PLAYER_HEIGHT = 1.8  # Metres.
PLAYER_RADIUS = 0.35  # Metres.
CENTER_HEIGHT = 0.9  # Metres above the feet.
EYE_HEIGHT = 1.65  # Metres above the feet.
WALK_SPEED = 4.5  # Metres a second.
JUMP_HEIGHT = 0.75  # Metres.
STEP_HEIGHT = 0.35  # Metres.
STEEPEST_SLOPE = 46.0  # Degrees.
WALKABLE_NORMAL_Z = math.cos(math.radians(STEEPEST_SLOPE)) - 1e-6

CUBE_SIZE = 0.6  # Metres.
REACH = 3.0  # Metres from the eye, measured through portals.

# Puzzle elements, in metres.
BUTTON_RADIUS = 0.6
BUTTON_HEIGHT = 0.1
SWITCH_HEIGHT = 1.1
SWITCH_RADIUS = 0.15  # Of its post.
RECEIVER_RADIUS = 0.4
DOOR_THICKNESS = 0.2
LAUNCHER_RADIUS = 0.75
LASER_RADIUS = 0.25  # Of its housing.
