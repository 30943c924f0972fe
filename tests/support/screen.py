class Screen:
    """What a client knows, built from its frames alone."""

    def __init__(self):
        self.frames = []
        self.messages = []

    def receive(self, frame):
        self.frames.append(frame)
        if frame["conversations"]:
            chat = frame["conversations"][0]
            assert chat["offset"] <= len(self.messages)
            self.messages[chat["offset"] :] = chat["messages"]
        else:
            self.messages = []

    @property
    def view(self):
        return self.frames[-1]

    @property
    def phase(self):
        return self.view["phase"]

    @property
    def role(self):
        return self.view["role"]

    @property
    def my_turn(self):
        return any(chat["my_turn"] for chat in self.view["conversations"])

    @property
    def texts(self):
        return [message["text"] for message in self.messages]


def by_role(players):
    """The interrogator and the witness of one game between two people."""
    interrogator, witness = sorted(players, key=lambda player: player.role)
    assert (interrogator.role, witness.role) == ("interrogator", "witness")
    return interrogator, witness
