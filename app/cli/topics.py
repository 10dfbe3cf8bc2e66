"""saidwhen topics"""

import typer

topics = typer.Typer()
