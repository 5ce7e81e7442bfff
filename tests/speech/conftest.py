import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest


class _Files(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in self.server.files:
            return self.send_error(404)
        body, promised = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(promised))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    """Put bytes on a local web server, optionally promising more than are sent; gives the URL."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Files)
    server.files = {}
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def put(body, promised=None):
        path = f"/{len(server.files)}.zip"
        server.files[path] = (body, promised or len(body))
        return f"http://127.0.0.1:{server.server_port}{path}"

    yield put
    server.shutdown()
    server.server_close()


@pytest.fixture(params=["moonshine", "vosk"])
def vosk(request):
    """None for Moonshine; then the English Vosk model in `$BISHOP_VOSK_MODEL`."""
    if request.param == "moonshine":
        return None
    if not os.environ.get("BISHOP_VOSK_MODEL"):
        pytest.skip("needs an English Vosk model's folder in $BISHOP_VOSK_MODEL")
    return Path(os.environ["BISHOP_VOSK_MODEL"])
