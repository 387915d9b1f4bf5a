"""One module for each command; each has a Typer named `app`."""
