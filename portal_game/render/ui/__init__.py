"""Flat shapes and text over the picture. Only `painter` and `atlas` touch OpenGL."""
