"""The yardstick: a plain Flask-SocketIO relay that commits each message. Takes a port."""

import eventlet

eventlet.monkey_patch()

import sys  # noqa: E402

from flask import Flask, request  # noqa: E402
from flask_socketio import SocketIO, emit, join_room  # noqa: E402
from sqlalchemy import event  # noqa: E402
from sqlmodel import Field, Session, SQLModel, create_engine  # noqa: E402


class Message(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    game: str
    text: str


engine = create_engine("sqlite:///relay.db")
app = Flask(__name__)
socketio = SocketIO(app, async_mode="eventlet")


@event.listens_for(engine, "connect")
def as_durable_as_ours(connection, _):
    connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")


@socketio.on("connect")
def connect(auth):
    join_room(request.args["room"])
    emit("view", {"phase": "chat", "game": request.args["room"], "my_turn": auth["token"] == "1"})


@socketio.on("say")
def say(data):
    with Session(engine) as database:
        database.add(Message(game=data["game"], text=data["text"]))
        database.commit()
    view = {"phase": "chat", "my_turn": True, "text": data["text"]}
    emit("view", view, to=data["game"], include_self=False)
    return {"ok": True}


SQLModel.metadata.create_all(engine)
print("ready", flush=True)
socketio.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_output=False)
