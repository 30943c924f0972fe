"""The other yardstick: a relay with no game, as durable as ours, and tuned. Takes a port.

It has every setting of ours that needs no change to a library: no Nagle, no compression, no Flask
context for an event, a frozen heap, and one commit for all waiting messages, on a real thread.
"""

import eventlet

eventlet.monkey_patch()

import gc  # noqa: E402
import socket  # noqa: E402
import sys  # noqa: E402
from urllib.parse import parse_qs  # noqa: E402

from eventlet import event, queue, tpool, wsgi  # noqa: E402
from flask import Flask  # noqa: E402
from flask_socketio import SocketIO  # noqa: E402
from sqlalchemy import insert  # noqa: E402
from sqlmodel import Field, SQLModel, create_engine  # noqa: E402


class Message(SQLModel, table=True):
    id: int | None = Field(default=None, primary_key=True)
    game: str
    text: str


engine = create_engine("sqlite:///relay.db", connect_args={"check_same_thread": False})
app = Flask(__name__)
server = SocketIO(app, async_mode="eventlet", async_handlers=False).server
waiting, pairs, add = queue.LightQueue(), {}, insert(Message)


@server.on("connect")
def connect(sid, environ, auth):
    game = parse_qs(environ["QUERY_STRING"])["room"][0]
    pairs.setdefault(game, []).append(sid)
    server.emit("view", {"phase": "chat", "game": game, "my_turn": auth["token"] == "1"}, to=sid)


@server.on("say")
def say(sid, data):
    waiting.put(({"game": data["game"], "text": data["text"]}, stored := event.Event()))
    stored.wait()
    one, other = pairs[data["game"]]
    view = {"phase": "chat", "my_turn": True, "text": data["text"]}
    server.emit("view", view, to=other if sid == one else one)
    return {"ok": True}


def keep_committing(connection):
    def commit(rows):
        connection.execute(add, rows)
        connection.commit()

    while True:
        batch = [waiting.get(), *(waiting.get() for _ in range(waiting.qsize()))]
        tpool.execute(commit, [row for row, _ in batch])
        for _, stored in batch:
            stored.send()


SQLModel.metadata.create_all(engine)
connection = engine.connect()
connection.connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL")
tpool.set_num_threads(1)
eventlet.spawn(keep_committing, connection)
listener = eventlet.listen(("127.0.0.1", int(sys.argv[1])), backlog=4096)
listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
gc.freeze()
gc.set_threshold(5000, 2**30, 2**30)
print("ready", flush=True)
wsgi.server(listener, app, max_size=10_000, log_output=False)
