"""The compiled rules of a world, of the built-in managers and of the simulated players."""
