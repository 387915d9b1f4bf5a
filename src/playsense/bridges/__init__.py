"""Other engines and frameworks."""
