"""Tables in; rates and datasets out. Needs no server."""
