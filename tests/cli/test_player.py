import json


def test_spar_and_story_keep_a_player_who_can_be_moved_and_erased(cli, tmp_path):
    here, there = (("--database", tmp_path / name) for name in ("here.db", "there.db"))
    for _ in range(2):
        cli("spar", "connect-four", "--as", "Zoë", "--matches", 1, "--simulations", 50, *here)
    cli("story", "--as", "Zoë", *here, input="1\n1\nquit\n")
    shown = cli("player", "show", "Zoë", *here).stdout
    assert "Matches: 2." in shown and "Likes:" in shown

    file = tmp_path / "zoe.json"
    cli("player", "export", "Zoë", file, *here)
    assert [it["game"] for it in json.loads(file.read_text())["records"]] == [
        "connect-four",
        "town",
    ]
    cli("player", "import", file, *there)
    cli("player", "delete", "Zoë", *there, input="n\n", code=1)
    assert cli("player", "show", "Zoë", *there).stdout == shown
    cli("player", "delete", "Zoë", "--yes", *there)
    assert "no player 'Zoë'" in cli("player", "export", "Zoë", file, *there, code=1).stderr


def test_a_manager_without_a_taste_cannot_keep_one(cli):
    refusal = cli("story", "--as", "p", "--manager", "thompson", code=1)
    assert "thompson has none" in refusal.stderr
