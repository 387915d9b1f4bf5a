"""The arena, Connect Four and a player's own page, as a player meets them."""

import json

import pytest
from playwright.sync_api import expect

from playsense.games.arena.actions import Action, Key
from tests.service.test_pages import GAMEPAD, MARKUP, expect_phase, messages
from tests.service.test_reports import lose

PHONE = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}


@pytest.fixture
def new_tab(browser, player):
    """Open tabs of one phone's browser, which must raise no error."""
    errors = []
    with browser.new_context(**PHONE) as context:
        context.add_init_script(f"if (location.host) sessionStorage.player ??= '{player}'")
        context.on("weberror", lambda failure: errors.append(failure.error))
        yield context.new_page
    assert errors == []


def await_message(page, heard, wanted):
    for _ in range(600):
        if any(wanted(json.loads(text)) for text in heard):
            return heard.clear()
        page.wait_for_timeout(50)
    pytest.fail(f"It is not among {heard[-5:]}")


def acting(action):
    return lambda message: message["type"] == "frame" and message["fighters"][0]["action"] == action


def discs(page):
    expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
    return [it.get_attribute("aria-label") for it in page.locator("#board button").all()]


def drop(page, column, total):
    discs(page)
    page.get_by_role("button", name=f"Column {column}").tap()
    expect(page.locator("#board .disc")).to_have_count(total)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_phone_fights_with_two_thumbs_and_gives_up(plain, new_tab):
    page = new_tab()
    sent, frames = messages(page, "framesent"), messages(page, "framereceived")
    page.goto(plain.url)
    page.get_by_role("radio", name="Gentle").tap()
    page.get_by_role("button", name="Fight").tap()
    await_message(page, sent, lambda it: it.get("target") == 0.75)
    expect_phase(page, "fighting")
    page.get_by_role("button", name="Sunfall").tap()
    expect(page.locator("#hint")).to_contain_text("needs 160 energy")

    def finger(number, selector, across, down):
        expect(page.locator(selector)).to_be_in_viewport(ratio=1)
        box = page.locator(selector).bounding_box()
        x, y = box["x"] + across * box["width"], box["y"] + down * box["height"]
        return {"id": number, "x": x, "y": y}

    screen, heavy = page.context.new_cdp_session(page), finger(1, "#heavy", 0.5, 0.5)
    for kind, fingers, keys in [
        ("touchStart", [finger(0, "#stick", 0.9, 0.5)], Key.RIGHT),
        ("touchMove", [low := finger(0, "#stick", 0.2, 0.8)], Key.LEFT | Key.DOWN),
        ("touchStart", [low, heavy], Key.LEFT | Key.DOWN | Key.B),
        ("touchEnd", [], 0),
    ]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        await_message(page, sent, lambda it, keys=keys: it.get("keys") == [keys])
        if keys == Key.RIGHT:  # held until it shows, as the fighter may be reeling from a blow
            await_message(page, frames, acting(Action.FORWARD_WALK))

    page.get_by_role("button", name="Pause or give up").tap()
    page.get_by_role("button", name="Give up, as a loss").tap()
    expect(page.locator("#report")).to_contain_text("You lost")
    expect(page.locator("#report .ladder")).to_be_visible()
    assert fits(page)


def test_a_gamepad_plays_a_whole_match(plain, page):
    frames = messages(page, "framereceived")
    page.add_init_script(GAMEPAD)
    page.goto(plain.url)
    expect_phase(page, "idle")

    def push(button):
        for pressed in "true", "false":
            page.evaluate(f"pad.buttons[{button}].pressed = {pressed}")
            page.evaluate("new Promise(requestAnimationFrame)")

    push(9)
    expect_phase(page, "fighting")
    push(3)
    await_message(page, frames, acting(Action.STAND_F_D_DFA))
    push(8)  # a slip of the thumb gives nothing up
    push(9)
    expect_phase(page, "paused")
    push(8)
    expect(page.locator("#report")).to_contain_text("You lost")


def test_a_fight_that_a_reload_cut_short_says_what_it_counted_for(plain, page, player):
    frames = messages(page, "framereceived")
    page.goto(plain.url)
    page.locator("#begin").click()
    await_message(page, frames, lambda it: it["type"] == "frame")
    page.reload()
    expect(page.locator("#banner")).to_have_text("You left")
    [match] = plain.http.get(f"/v1/games/arena/players/{player}/reports").json()["matches"]
    words = "It counts" if match["counted"] else "It does not count"
    expect(page.locator("#status")).to_contain_text(words)


def test_connect_four_outlives_a_reload_a_second_tab_and_a_lost_reply(plain, new_tab, player):
    first, second = new_tab(), new_tab()
    first.goto(f"{plain.url}/connect-four.html")
    drop(first, 1, total=2)
    position = discs(first)
    first.reload()
    second.goto(first.url)
    assert discs(first) == discs(second) == position and fits(first)

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    second.route("**/moves", lose_the_reply, times=1)
    drop(second, 7, total=4)
    expect(first.locator("#board .disc")).to_have_count(4)
    expect(second.get_by_role("alert")).to_be_hidden()

    matches = f"/v1/games/connect-four/players/{player}/matches"
    match = plain.http.get(f"{matches}/latest").json()
    plain.http.post(f"{matches}/{match['id']}/moves", json={"turn": 2, "move": 1})
    drop(second, 6, total=6)
    expect(second.locator("#status")).to_contain_text("moved on elsewhere")

    second.get_by_role("button", name="Give up").tap()
    second.get_by_role("dialog").get_by_role("button", name="Give up").tap()
    expect(second.locator("#report")).to_contain_text("You lost")


def test_an_assigned_difficulty_cannot_be_chosen(plain, page, player):
    plain.http.put(f"/v1/classes/{player}", json={"game": "connect-four", "targets": {"A": 0.6}})
    plain.http.post(f"/v1/classes/{player}/roster", content=f"id,group\n{player},A\n")
    page.goto(f"{plain.url}/connect-four.html")
    expect(page.locator("#difficulty")).to_have_text("The difficulty has been set for you.")


def test_a_players_page_has_their_reports_and_exports_and_erases(plain, new_tab, player):
    for _ in range(2):
        lose(plain.http, f"/v1/games/connect-four/players/{player}")
    choice = {"event_id": "c", "offered": [MARKUP, "b"], "chosen": MARKUP}
    plain.http.post(f"/v1/games/{MARKUP}/players/{player}/choices", json=choice)
    page = new_tab()
    page.goto(f"{plain.url}/player.html")
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    assert page.locator("main img").count() == 0

    page.locator("#games").get_by_role("link", name="Connect Four").tap()
    expect(page.get_by_role("heading", name="Your rating, after 2 matches")).to_be_visible()
    assert fits(page)
    page.get_by_role("link", name="Report").last.tap()
    expect(page.locator("#report")).to_contain_text("This is your first rating")
    assert page.locator("#report .winning").count() >= 4 and fits(page)

    page.get_by_role("link", name="All your matches").tap()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").tap()
    assert len(json.loads(download.value.path().read_text())["records"]) == 2
    for answer, left in ("Cancel", "Your matches"), ("Erase", "Nothing is on your record"):
        page.get_by_role("button", name="Erase").tap()
        page.get_by_role("dialog").get_by_role("button", name=answer).tap()
        expect(page.locator("#career")).to_contain_text(left)
    assert plain.http.get(f"/v1/players/{player}").json()["games"] == {}


def test_a_page_can_add_to_the_report_after_a_match(plain, page, player):
    page.goto(f"{plain.url}/connect-four.html")
    page.evaluate("""async () => {
        const { afterMatch } = await import("./shared/report.js");
        afterMatch((report, player) => `How was ${report.game}, ${player}?`);
    }""")
    discs(page)
    page.keyboard.press("4")
    page.get_by_role("button", name="Give up").click()
    page.get_by_role("dialog").get_by_role("button", name="Give up").click()
    expect(page.locator("#report")).to_contain_text(f"How was connect-four, {player}?")
