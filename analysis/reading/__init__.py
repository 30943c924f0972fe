"""From a table as someone saved it to one tidy row for each verdict."""
