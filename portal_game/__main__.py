"""Runs the command line as `python -m portal_game`."""

from portal_game.cli import main

if __name__ == "__main__":
    main()
