"""Turns a dataset into one that may be published."""
