"""An Excel id is often a number with a format that pads it: 2007, shown as 002007."""

import io
import re
import zipfile
from xml.etree import ElementTree
from xml.sax.saxutils import escape

_STYLES = "xl/styles.xml"
_TOKEN = r'"[^"]*"|\\.|[0# ()+/:-]'
_NUMBER_CELL = re.compile(
    rb"<(?P<prefix>\w*:?)c(?P<attributes> [^<>]*)>(?:<\w*:?f[^<>]*>(?:[^<>]*</\w*:?f>)?)?"
    rb"\s*<\w*:?v>(?P<digits>\d{1,17})(?:\.0)?</\w*:?v>\s*</\w*:?c>"
)


def with_shown_numbers(workbook: bytes) -> bytes:
    """Return an .xlsx file whose padded numbers are text, since its parser ignores formats."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        formats = _padding_formats(archive.read(_STYLES)) if _STYLES in archive.namelist() else {}
        if not formats:
            return workbook
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as rewritten:
            for part in dict.fromkeys(archive.namelist()):
                content = archive.read(part)
                if "worksheets/" in part:
                    content = _NUMBER_CELL.sub(lambda cell: _as_text(cell, formats), content)
                rewritten.writestr(part, content)
    return copy.getvalue()


def _padding_formats(styles: bytes) -> dict[bytes, list[str]]:
    """Return the tokens of each format that pads whole numbers, by the number of its style."""
    root = ElementTree.fromstring(styles)
    padding = {}
    for entry in root.iterfind("{*}numFmts/{*}numFmt"):
        code = re.sub(r"\[[^]]*]", "", entry.get("formatCode", "")[:255]).partition(";")[0]
        tokens = re.findall(_TOKEN, code)
        if "".join(tokens) == code and tokens.count("0") > 1 and len(code) <= 40:
            padding[entry.get("numFmtId")] = tokens
    cell_styles = (style.get("numFmtId") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % at: padding[key] for at, key in enumerate(cell_styles) if key in padding}


def _as_text(cell: re.Match[bytes], formats: dict[bytes, list[str]]) -> bytes:
    attributes = dict(re.findall(rb' ([rst])="(\w*)"', cell["attributes"]))
    if attributes.get(b"s") not in formats or attributes.get(b"t", b"n") != b"n":
        return cell[0]
    text = escape(_shown(cell["digits"].decode(), formats[attributes[b"s"]])).encode()
    place = b' r="%s"' % attributes[b"r"] if b"r" in attributes else b""
    return b'<%(x)sc%(place)s t="str"><%(x)sv>%(text)s</%(x)sv></%(x)sc>' % {
        b"x": cell["prefix"],
        b"place": place,
        b"text": text,
    }


def _shown(digits: str, tokens: list[str]) -> str:
    """Fill the format's places from the right. The first place takes any digits that remain."""
    places = [at for at, token in enumerate(tokens) if token in ("0", "#")]
    shown = [token.strip('"').removeprefix("\\") for token in tokens]
    for at in reversed(places):
        digits, taken = ("", digits) if at == places[0] else (digits[:-1], digits[-1:])
        shown[at] = taken or tokens[at].strip("#")
    return "".join(shown)
