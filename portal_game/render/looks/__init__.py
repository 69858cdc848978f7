"""How things look: each module turns its part of a snapshot into scene objects. Nothing here needs OpenGL."""
