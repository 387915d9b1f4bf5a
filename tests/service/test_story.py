"""A story that is left and taken up again, over its socket and on its page."""

from playwright.sync_api import expect

from tests.service.conftest import serving
from tests.service.test_sockets import receive, send

WALKTHROUGH = [
    "n", "ask about beacon", "s", "d", "scan crates", "take coil", "u", "w", "take ladle", "e", "s",
    "give ladle to cook", "n", "n", "try passcard on hatch", "u", "repair beacon",
]  # fmt: skip


def story(server, player):
    return server.socket(f"/v1/games/town/players/{player}/story")


def ask(socket, **message):
    send(socket, **message)
    return receive(socket)


def say(page, *commands):
    for command in commands:
        page.keyboard.type(f"{command}\n")
    expect(page.locator(".said").last).to_have_text(f"› {commands[-1]}")


def test_two_sockets_share_one_story_and_a_stale_command_is_not_played(server, player):
    with story(server, player) as one, story(server, player) as other:
        assert ask(one) == ask(other)
        ask(one, command="take key")
        ahead = ask(one, command="north")
        stale = ask(other, command="1")
        assert "another window" in stale["reply"] and "turn" not in stale
        for part in "scene", "taste", "log", "turns", "shares", "probe":
            assert stale[part] == ahead[part]
        assert ask(other, command="undo")["scene"]["room"] == "North Road"
        assert ask(one)["scene"]["carrying"] == ["key"]
    assert server.http.get(f"/v1/games/town/players/{player}/taste").json()["turns"] == 2


def test_looking_and_coming_back_add_nothing_to_the_record(plain, player):
    with story(plain, player) as socket:
        ask(socket)
        scene = ask(socket, command="wait")["scene"]
    events = plain.http.get(f"/v1/players/{player}").json()["games"]
    with story(plain, player) as socket:
        assert ask(socket)["scene"] == scene
        for command in "look", "help", "i", "x guard", "learned", "quit", "\0":
            assert ask(socket, command=command)["scene"] == scene
    assert plain.http.get(f"/v1/players/{player}").json()["games"] == events


def test_an_erased_player_starts_afresh(server, player):
    with story(server, player) as socket:
        ask(socket)
        ask(socket, command="take key")
        server.http.delete(f"/v1/players/{player}")
        assert "erased" in ask(socket, command="north")["detail"]
    assert server.http.get(f"/v1/players/{player}").json()["games"] == {}
    with story(server, player) as socket:
        scene = ask(socket)
    assert (scene["scene"]["carrying"], scene["turns"], len(scene["log"])) == ([], [], 1)


def test_the_page_goes_on_by_itself_after_a_restart(tmp_path, page, player):
    database = str(tmp_path / "p.db")
    with serving(database) as first:
        page.goto(f"{first.url}/story.html")
        expect(page.locator("#goal")).to_contain_text("Report to the captain")
        say(page, "w", "take ladle")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    with serving(database, "--port", first.url.rpartition(":")[2]) as second:
        with second.socket(f"/v1/games/station/players/{player}/story") as elsewhere:
            assert ask(elsewhere)["scene"]["room"] == "Dock"
            ask(elsewhere, command="e")
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(page.locator(".said").last).to_have_text("› e")
        say(page, "i")
        expect(page.get_by_role("log")).to_contain_text("You carry: ladle.")
        expect(page.get_by_role("alert")).to_be_hidden()


def test_a_win_ends_the_story_and_a_reload_keeps_it_with_its_charts(plain, page):
    page.goto(f"{plain.url}/story.html")
    expect(page.get_by_role("log")).to_contain_text("Follow the goal to win")
    say(page, *WALKTHROUGH)
    expect(page.get_by_role("heading", name="The end")).to_be_visible()
    charts = page.locator("aside").inner_html()
    page.reload()
    expect(page.get_by_role("log")).to_contain_text("You have won")
    assert page.locator("aside").inner_html() == charts
    page.get_by_role("button", name="Play again").click()
    expect(page.locator("#goal")).to_contain_text("Report to the captain")


def test_a_double_click_is_one_command_and_typing_goes_to_the_box(plain, page):
    page.goto(f"{plain.url}/story.html?world=town")
    page.get_by_role("button", name="ask guard about the gate").dblclick(delay=60)
    say(page, "x guard")
    expect(page.locator(".said")).to_have_text(["› ask guard about the gate", "› x guard"])
    expect(page.locator("#surroundings")).to_contain_text("the clown")


def test_a_phone_shows_the_moves_and_the_box_and_a_second_tab_follows(plain, browser, player):
    size = {"width": 390, "height": 664}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as phone:
        phone.add_init_script(f"sessionStorage.player = '{player}'")
        other, page = phone.new_page(), phone.new_page()
        for tab in other, page:
            tab.goto(f"{plain.url}/story.html?world=town")
            expect(tab.locator("#goal")).to_contain_text("old lady")
        page.get_by_role("button", name="take key").tap()
        expect(other.locator("#carrying")).to_contain_text("key")
        for control in page.locator(".commands button, #typing > *").all():
            expect(control).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
