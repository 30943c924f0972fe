"""Turing Arena's server and command line. Everything in this package is internal."""
