"""Runs JavaScript beside a web build."""

import functools
import json
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


class Node:
    def __init__(self, program, folder):
        self.program, self.folder = program, folder
        shutil.copy(Path(__file__).with_name("steps.js"), folder)

    def evaluate(self, body, given=""):
        """Return what the body of an async function does. It has `playsense` and `refusal`."""
        script = f"""
            import {{ load }} from "./playsense-core.js";
            const playsense = await load();
            const refusal = (act) => {{
                try {{ act(); }} catch (error) {{
                    if (error instanceof playsense.PlaysenseError) return error.message;
                    throw error;
                }}
            }};
            console.log(JSON.stringify(await (async () => {{ {body} }})()));
        """
        command = [self.program, "--expose-gc", "--input-type=module", "--eval", script]
        done = subprocess.run(
            command, cwd=self.folder, input=given.encode(), capture_output=True, timeout=280
        )
        assert done.returncode == 0, done.stderr.decode()
        return json.loads(done.stdout)

    def run(self, steps):
        body = """
            const { run } = await import("./steps.js");
            const { text } = await import("node:stream/consumers");
            return JSON.parse(await run(await text(process.stdin)));
        """
        return self.evaluate(body, json.dumps(steps))


@contextmanager
def serving(folder):
    """Yield the address of a folder's static files."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
