import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_a_second_build_compiles_nothing_and_leaves_other_files(built, cli, tmp_path):
    first = built("web")
    (tmp_path / "index.html").write_text("mine")
    for _ in range(2):
        done = cli("build", "Web", "--game", "connect-four", "--out", tmp_path, "--json")
    assert not done.stderr and (tmp_path / "index.html").read_text() == "mine"
    names = [it["file"] for it in json.loads(done.stdout)]
    assert {"playsense-core.js", "playsense-core.wasm", "package.json"} < set(names)
    assert all((tmp_path / name).read_bytes() == (first / name).read_bytes() for name in names)


def test_a_games_own_package_is_not_overwritten(cli, tmp_path):
    (tmp_path / "package.json").write_text('{"name": "my-game"}')
    assert "another package" in cli("build", "web", "--out", tmp_path, code=1).stderr
    assert (tmp_path / "package.json").read_text() == '{"name": "my-game"}'


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["unity"], "Choose from web, csharp, c"),
        (["web,c"], "one target at a time"),
        (["c", "--platform", "amiga"], "no platform 'amiga'"),
        (["web", "--platform", "linux-x64"], "takes no platform"),
        (["web", "--only", "opponent"], "--game"),
        (["web", "--game", "arena"], "not a CompiledGame"),
        (["web", "--game", "kalah:Kalah"], "not a CompiledGame"),
    ],
)
def test_a_mistake_is_named_before_any_work(cli, tmp_path, arguments, message):
    refusal = cli("build", *arguments, "--out", tmp_path, cwd=EXAMPLES, code=1).stderr
    assert message in refusal and "Compiling" not in refusal.replace("Compiling playsense.", "")
