class Budget:
    """Counts the tokens that one witness has used. A server shares one between a room's games."""

    def __init__(self, spent: int = 0) -> None:
        self.spent = spent

    def spend(self, tokens: int) -> None:
        self.spent += tokens
