"""Calls a native library's own entry points through ctypes, with JSON in and out."""

import ctypes
import json
import platform
import struct
import sys
from ctypes import c_char_p, c_int32, c_void_p

from tests.portable.recording import CONSTRUCTORS

_SIGNATURES = {
    "object": (c_void_p,),
    "free": (None, c_void_p),
    "put_text": (None, c_void_p, c_char_p, c_int32),
    "put_json": (None, c_void_p, c_char_p, c_int32),
    "put_object": (None, c_void_p, c_void_p),
    "call": (c_void_p, c_void_p, c_char_p, c_char_p),
    "answer_json": (c_void_p, c_void_p),
    "error": (c_char_p,),
}


def this_platform() -> str:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    return f"{system}-{'arm64' if platform.machine().lower() in ('arm64', 'aarch64') else 'x64'}"


class Library:
    def __init__(self, path):
        library, self.objects = ctypes.CDLL(str(path)), {}
        for name, (result, *parameters) in _SIGNATURES.items():
            function = getattr(library, f"playsense_{name}")
            function.restype, function.argtypes = result, parameters
            setattr(self, f"_{name}", function)

    def run(self, step):
        """Return a step's outcome. An argument that is bytes is taken to be JSON already."""
        name, constructs = step["object"], step["method"] in CONSTRUCTORS
        it = self._object() if constructs else self.objects[name]
        for key, value in step["arguments"].items():
            self._put_text(it, key.encode(), len(key.encode()))
            if isinstance(value, dict) and "$object" in value:
                self._put_object(it, self.objects[value["$object"]])
            else:
                text = value if isinstance(value, bytes) else json.dumps(value).encode()
                self._put_json(it, text, len(text))
        if not self._call(it, step["class"].encode(), step["method"].encode()):
            self._free(it if constructs else None)
            return {"error": self._error().decode()}
        if constructs:
            self._free(self.objects.get(name))
            self.objects[name] = it
        text = self._answer_json(it)
        _, _, size = struct.unpack("<iid", ctypes.string_at(text, 16))
        return {"answer": json.loads(ctypes.string_at(text + 16, int(size)))}
