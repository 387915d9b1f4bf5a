"""The web build: its size, how soon it is ready, a turn of each model, and its search.

The search is timed beside OpenSpiel's native one. JavaScript has only a wall clock, so run this on
a quiet machine. It needs Node and Chromium.
"""

import functools
import gzip
import json
import shutil
import subprocess
import tempfile
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import sync_playwright
from search import compare, theirs

from playsense.portable.building import build

MODELS, WITH_GAME = "./models/playsense-core.js", "./game/playsense-core.js"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def call_of(name, *arguments):
    return f'import("./portable.mjs").then((it) => it.{name}(...{json.dumps(arguments)}))'


def in_node(folder, call):
    script = f"console.log(JSON.stringify(await {call}))"
    command = ["node", "--input-type=module", "--eval", script]
    return json.loads(subprocess.check_output(command, cwd=folder, text=True))


def in_chromium(folder, call):
    handler = functools.partial(Quiet, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        offline = ["--disable-background-networking", "--disable-component-update"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}")
        page.wait_for_timeout(1000)  # until the browser has finished starting
        answer = page.evaluate(call)
        server.shutdown()
        return answer


def main(folder):
    shutil.copy(Path(__file__).with_suffix(".js"), folder / "portable.mjs")
    for name, game in ("models", ""), ("game", "connect-four"):
        start = time.perf_counter()
        files = build("web", folder / name, game=game)
        shipped = [path.read_bytes() for path in files if path.suffix in (".js", ".wasm")]
        size = sum(len(gzip.compress(data)) for data in shipped) / 1000
        print(f"{name}: {size:.0f} kB gzipped, built in {time.perf_counter() - start:.0f} s")
    for where, run in ("Node", in_node), ("Chromium", in_chromium):
        print(where, *run(folder, call_of("turns", MODELS)), sep="\n  ")
        for simulations in 10_000, 100_000:
            own = run(folder, call_of("search", WITH_GAME, simulations))
            peer = theirs("connect_four", simulations, in_python=False)
            compare(f"  Connect Four, {simulations:,} simulations, against C++", own, peer)
    sizes = in_node(folder, call_of("memory", MODELS))
    print("MB of memory, over a million turns:", *(f"{size / 1e6:.1f}" for size in sizes))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
