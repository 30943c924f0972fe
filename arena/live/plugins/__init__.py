"""Other packages' bots think in a child process, where a hang or a spin holds up no game."""
