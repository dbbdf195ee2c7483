"""A model on loopback that makes the calls of a script, in place of deciding on them."""

import json
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from trials.clients.apis import Api, Call, Json

Script = Generator[Call, str, None]
"""It yields each call, and is sent the reply as the client passed it on."""


class Model:
    def __init__(self, api: Api, script: Script, log: Path) -> None:
        self._api, self._script, self._log = api, script, log
        self._calls, self._has_ended = 0, False
        self.fault: str | None = "the client stopped before the script did"

    def answer(self, request: Json) -> list[Json]:
        with self._log.open("a", encoding="utf-8") as log:
            print(json.dumps(request), file=log)
        # A request without tools is an errand of the client's own, such as a title.
        if self._has_ended or not self._api.tools(request):
            return self._api.say("Done.")
        try:
            call = self._script.send(self._api.reply(request)) if self._calls else next(self._script)
            self._calls += 1
            return self._api.call(request, call, f"call_{self._calls}")
        except StopIteration:
            self.fault = None
        except Exception as error:
            self.fault = repr(error)
        self._has_ended = True
        return self._api.say("Done.")

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the address."""
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                if not (request.get("stream") or "stream" in self.path):
                    self.send_error(404)
                    return
                self.send_response(200)
                self.send_header("Content-Type", "text/event-stream")
                self.end_headers()
                for event in model.answer(request):
                    name = f"event: {event['type']}\n" if "type" in event else ""
                    self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

            def log_message(self, *_: Any) -> None:
                pass

        with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()
