"""Players' events and models, kept in a database."""
