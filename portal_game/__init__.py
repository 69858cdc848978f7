"""A real-time portal game."""
