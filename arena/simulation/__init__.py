"""Simulated people, who play through the real rules and store."""
