"""When a witness seems to type, and when a bot's reply arrives."""
