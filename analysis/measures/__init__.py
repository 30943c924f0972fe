"""What a report says about one format, as plain data. A module for each question."""
