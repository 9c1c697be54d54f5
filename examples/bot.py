"""A bot on the WebSocket protocol: it seeks one game of classic and plays free cells at random.

pip install websockets && python3 examples/bot.py ws://127.0.0.1:7333/ws
"""

import asyncio
import json
import random
import sys
from typing import Any

from websockets.asyncio.client import connect

Message = dict[str, Any]


def choose(game: Message) -> int:
    """Your bot goes here. The board has an x, an o or a dot for each cell, row by row."""
    return random.choice([cell for cell, mark in enumerate(game["board"]) if mark == "."])


async def play(url: str) -> Message:
    """Plays one game and gives its last state."""
    async with connect(url) as socket:
        request: Message = {"type": "hello", "protocol": 1, "name": "Snake", "program": True}
        await socket.send(json.dumps(request))
        me = None
        async for frame in socket:
            message = json.loads(frame)
            match message:
                case {"type": "welcome"}:
                    me = message["player"]["id"]
                    request = {"type": "seek", "variant": "classic"}
                case {"type": "game", "status": "over"}:
                    return dict(message)
                case {"type": "game", "turn": turn} if message[turn]["id"] == me:
                    request = {"type": "move", "game": message["game"], "cell": choose(message)}
                    request |= {"ply": len(message["moves"]), "seq": message["seq"]}
                case {"type": "error", "retry_after_ms": wait}:
                    await asyncio.sleep(wait / 1000)
                # The game changed while a move was on its way; the new state gets its own answer.
                case {"type": "error"} if request["type"] == "move":
                    continue
                case {"type": "error"}:
                    sys.exit(message["message"])
                case _:
                    continue
            await socket.send(json.dumps(request))
    sys.exit("The server closed the connection.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: bot.py ws://HOST:PORT/ws")
    print(json.dumps(asyncio.run(play(sys.argv[1]))["result"]))
