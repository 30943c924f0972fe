"""Pages, the HTTP API and socket handlers. Each parses, calls `live`, and answers."""
