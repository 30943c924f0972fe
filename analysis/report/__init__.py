"""A summary, put into words, tables and figures. Nothing here computes a statistic."""
