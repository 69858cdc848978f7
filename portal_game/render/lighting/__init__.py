"""Static light, traced once into a light map for the level and probes for what moves, and cached on disk.

A view then pays three texture reads for its light, however many lamps there are, and every view reads the same texels:
light cannot differ through a portal.
"""
