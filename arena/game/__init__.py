"""The rules. They do no I/O: the time and a random source are arguments."""
