"""The pages in a real browser, by keyboard alone."""

import functools
import json
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from playsense.games.arena.actions import Action
from tests.service.conftest import serving

MARKUP = "<img src=x onerror=alert(1)>"

GAMEPAD = """
window.pad = { buttons: Array.from({ length: 16 }, () => ({ pressed: false })), axes: [0, 0] };
navigator.getGamepads = () => [null, pad];
"""


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab never reaches {target}")


def press(page, name):
    tab_to(page, page.get_by_role("button", name=name, exact=True).locator("visible=true").first)
    page.keyboard.press("Enter")


def expect_phase(page, phase):
    expect(page.locator("body")).to_have_attribute("data-phase", phase)


def expect_report(page):
    for heading in "Your rating, after 1 match", "The opponent's effort", "Your costliest moments":
        expect(page.get_by_role("heading", name=heading)).to_be_visible()
    expect(page.locator("#report .figures svg")).to_have_count(3)
    assert "NaN" not in page.locator("#report").inner_html()


def messages(page, direction):
    heard = []
    page.on("websocket", lambda socket: socket.on(direction, lambda text: heard.append(text)))
    return heard


def test_a_fight_by_keyboard_ends_in_a_report(plain, page):
    frames = messages(page, "framereceived")
    page.goto(f"{plain.url}/?seconds=3")
    expect(page.get_by_role("row", name="Sunfall")).to_contain_text("160")
    press(page, "Fight Enter")
    expect_phase(page, "fighting")
    page.keyboard.press("2")
    page.keyboard.press("p")
    expect_phase(page, "paused")
    page.keyboard.press("Enter")
    page.keyboard.down("ArrowRight")
    expect_report(page)
    own = [it["fighters"][0] for it in map(json.loads, frames) if it["type"] == "frame"]
    assert Action.STAND_F_D_DFA in [fighter["action"] for fighter in own]


def test_a_gamepad_starts_a_fight_and_moves(plain, page):
    sent = messages(page, "framesent")
    page.add_init_script(GAMEPAD)
    page.goto(plain.url)
    expect_phase(page, "idle")
    page.evaluate("pad.buttons[9].pressed = true; pad.buttons[1].pressed = true; pad.axes[0] = 1")
    expect_phase(page, "fighting")
    page.wait_for_timeout(200)
    assert '{"keys":[34]}' in sent
    page.goto(f"{plain.url}/class.html")
    plain.wait_for(live_matches=0)


def test_connect_four_by_keyboard_ends_in_a_report(plain, page):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"{plain.url}/connect-four.html")
    expect(page.get_by_role("status")).to_have_text("Your move.")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Column 3, from the bottom: yours")).to_be_visible()
    for turn in range(80):
        expect(page.locator("#board")).to_have_attribute("aria-busy", "false")
        if page.locator("#report").is_visible():
            break
        page.keyboard.press("17"[turn % 2] if turn < 8 else str(turn % 7 + 1))
    expect_report(page)


def test_the_story_shows_offers_probes_and_a_shift(plain, page, player):
    kinds = ["look", "talk", "read"]
    earlier = [
        {"event_id": str(turn), "offered": kinds, "chosen": kinds[1 + turn // 60]}
        for turn in range(120)
    ]
    page.goto(f"{plain.url}/story.html?world=town")
    expect(page.locator("#probe")).to_contain_text("It is probing with")
    plain.http.post(f"/v1/games/town/players/{player}/choices/batch", json={"choices": earlier})
    page.reload()
    expect(page.locator("#shifts")).to_contain_text("shifted from talk to read")
    tab_to(page, page.get_by_role("button", name="ask guard about the gate"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("img", name="Taken on the latest turns: talk")).to_be_visible()
    tab_to(page, page.get_by_role("textbox", name="Command"))
    page.keyboard.type(MARKUP + "\n")
    expect(page.get_by_role("log")).to_contain_text(MARKUP)


def test_a_named_origin_passes_preflight_and_no_other_does(plain, page, tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    post = """url => fetch(url + "/v1/games/g/players/p/choices", {
        method: "POST",
        headers: { "Content-Type": "application/json", Authorization: "Bearer any" },
        body: JSON.stringify({ event_id: "1", offered: [] }),
    }).then((response) => response.status, () => "blocked")"""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(origin := f"http://127.0.0.1:{site.server_port}")
        with serving(str(tmp_path / "p.db"), "--allow-origin", origin) as friendly:
            assert [page.evaluate(post, it.url) for it in (friendly, plain)] == [200, "blocked"]
        site.shutdown()
