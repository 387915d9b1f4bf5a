"""What the compiled classes are written with: values, refusals, names, saves and seeds."""
