"""The game's rules: a world plus a command gives the next snapshot."""
