"""HTTP, WebSocket and the pages. It holds no logic of its own."""
