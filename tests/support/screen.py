class Screen:
    """What a client knows, built from its frames alone."""

    def __init__(self):
        self.frames = []
        self.chats = {}

    def receive(self, frame):
        self.frames.append(frame)
        earlier, self.chats = self.chats, {}
        for chat in frame["conversations"]:
            kept = earlier.get(chat["label"], [])[: chat["offset"]]
            assert len(kept) == chat["offset"]
            self.chats[chat["label"]] = kept + chat["messages"]

    @property
    def messages(self):
        return self.chats.get("A", [])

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

    @property
    def words(self):
        """The texts, without the case and final mark that a bot's style decides."""
        return [text.lower().rstrip(".?!") for text in self.texts]


def by_role(players):
    """The interrogator and the witness of one game between two people."""
    interrogator, witness = sorted(players, key=lambda player: player.role)
    assert (interrogator.role, witness.role) == ("interrogator", "witness")
    return interrogator, witness
