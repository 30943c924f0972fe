"""The bracketed script format of January 1966."""
