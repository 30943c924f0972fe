"""Takes a person's words, or a whole room, out of the database."""
