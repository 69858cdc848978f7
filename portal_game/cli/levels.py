"""`portal-game levels`."""

import click

from portal_game.level.catalog import shipped_levels


@click.command()
def command() -> None:
    """List the shipped levels in playing order.

    One a line: the name, a tab and the path.
    """
    for listing in shipped_levels():
        click.echo(f"{listing.name}\t{listing.path}")
