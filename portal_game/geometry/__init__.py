"""Shapes and transforms. Knows nothing of levels, physics or OpenGL."""
