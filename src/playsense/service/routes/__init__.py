"""The HTTP and WebSocket routes, one topic a module."""
