"""The manual's Python examples run, and its links lead somewhere."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import playsense

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name_of)
def test_the_examples_run(page, tmp_path):
    script = tmp_path / "page.py"
    script.write_text("\n".join(examples(page)), encoding="utf-8")
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_the_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text(encoding="utf-8")):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_reference_has_every_public_name_and_command(cli):
    reference = (ROOT / "docs/reference/names.md").read_text(encoding="utf-8")
    commands = re.findall(r"^  ([a-z]+)  ", cli("--help").stdout, re.M)
    for name in [*playsense.__all__, *commands]:
        assert f"`{name}" in reference, name
    assert len(commands) > 5 and all(getattr(playsense, name) for name in playsense.__all__)


def test_a_game_that_wants_only_taste_loads_nothing_heavy():
    script = "import sys, playsense; playsense.Taste(['a', 'b']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert not {"polars", "matplotlib", "fastapi", "sqlalchemy"} & set(loaded.stdout.split())


def test_the_architecture_pages_game_can_be_calibrated_and_studied(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PLAYSENSE_HOME", str(tmp_path))
    (tmp_path / "rope.py").write_text(examples(ROOT / "docs/reference/architecture.md")[0])
    assert "Saved to" in cli("calibrate", "rope:Rope", "--cores", 1, cwd=tmp_path).stdout
    assert (
        "would beat" in cli("spar", "rope:Rope", "--matches", 8, "--seed", 1, cwd=tmp_path).stdout
    )
    study = (
        "study",
        "even",
        "rope:Rope",
        "--matches",
        2,
        "--bot",
        "easy",
        "--cores",
        1,
        "--out",
        ".",
    )
    assert "Draws" in cli(*study, cwd=tmp_path).stdout
    assert "no option hp" in cli("spar", "rope:Rope", "--hp", 3, cwd=tmp_path, code=1).stderr
