"""From rows to a dataset: the tables in three formats, and what describes them."""
