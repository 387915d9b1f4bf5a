"""One module for each `playsense study` command; each has a Typer named `app`."""
