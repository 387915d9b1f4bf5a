"""What a build leaves in its folder: a module for each target, with `write(out, libraries)`."""
