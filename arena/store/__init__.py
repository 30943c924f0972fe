"""The database: tables, the one writer, queries and migrations."""
