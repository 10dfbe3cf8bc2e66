"""saidwhen media"""

import typer

media = typer.Typer()
