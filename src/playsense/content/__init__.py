"""What a game has to offer, and which of it one player gets next."""
