"""What may be said: checks, typography and filters."""

MASK = "***"
