"""saidwhen watch"""

import typer

watch = typer.Typer(help="Watchlists.")
