"""The orthographic camera that the UI and the map are drawn with."""

from functools import lru_cache

from pyrr import matrix44


@lru_cache(maxsize=4)
def pixel_projection(width: float, height: float) -> bytes:
    """A GLSL mat4 from pixels, counted from the top left, to clip space.

    pyrr's rows are GLSL's columns, so its matrix is uploaded as it is.
    """
    return bytes(matrix44.create_orthogonal_projection(0.0, width, height, 0.0, -1.0, 1.0, dtype="f4").tobytes())
