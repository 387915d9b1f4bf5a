import pytest

WALKTHROUGH = """north
ask captain about beacon
s
d
examine crates
get coil
up
west
take the ladle
xyzzy
i
learned
e
s
give ladle to cook
n
n
unlock hatch with passcard
u
fix beacon
this is never read
"""


def test_a_person_can_win_and_ask_what_was_learned(cli):
    printed = cli("story", "station", "--seed", 1, input=WALKTHROUGH).stdout
    assert "You cannot do that here." in printed
    assert "You carry: ladle, coil." in printed
    assert "(turns played: 9)" in printed
    assert "You have won." in " ".join(printed.split())
    assert "(turns played: 17)" in printed
    assert "never read" not in printed


def test_a_plug_in_manages_the_town_until_the_input_ends(cli, tmp_path):
    (tmp_path / "chef.py").write_text(
        "from playsense.story import Manager\n"
        "class Chef(Manager):\n"
        "    def choose(self, offer): return 'eat'\n"
    )
    printed = cli("story", "--manager", "chef:Chef", input="eat\n5\n", cwd=tmp_path).stdout
    assert "Distractions: 2 added, 2 used." in printed


@pytest.mark.parametrize(
    ("manager", "message"),
    [
        ("no_such_module:Chef", "Cannot import no_such_module"),
        ("json:JSONDecoder", "is not a subclass of playsense.story.Manager"),
    ],
)
def test_a_bad_plug_in_is_named(cli, manager, message):
    assert message in cli("story", "--manager", manager, input="", code=1).stderr
