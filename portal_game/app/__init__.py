"""The window and all that a player touches."""
