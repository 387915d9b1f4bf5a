"""What every page shares: the player's name, sign-in links, and a service that goes away."""

import os
import signal

from playwright.sync_api import expect

from tests.service.test_pages import MARKUP

AWAY = "The service is not answering"


def test_a_refused_name_keeps_its_dialog_and_a_good_one_stays_text(plain, page, player):
    page.goto(plain.url)
    page.get_by_role("button", name="Playing as").click()
    page.get_by_label("Your name").fill("Tom 7/B")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("cannot be used")
    expect(page.locator("body")).to_have_attribute("data-phase", "idle")
    page.get_by_label("Your name").fill(f" {MARKUP} ")
    expect(page.get_by_role("dialog")).to_contain_text("starts a new record")
    page.get_by_role("button", name="Use this name").click()
    expect(page.get_by_role("button", name="Playing as")).to_have_text(f"Playing as {MARKUP}")


def test_a_link_opens_the_game_of_the_class_until_it_is_replaced(guarded, page, player):
    guarded.http.put(f"/v1/classes/{player}", json={"game": "connect-four"})
    guarded.http.post(f"/v1/classes/{player}/roster", content=f"id,name\n{player},A\n")
    token = guarded.http.post(f"/v1/players/{player}/token").json()["token"]
    page.goto(f"{guarded.url}/#token={token}")
    expect(page.locator("#status")).to_have_text("Your move.")
    page.get_by_role("link", name="Arena").click()
    expect(page.locator("body")).to_have_attribute("data-phase", "idle")

    guarded.http.post(f"/v1/players/{player}/token")
    page.locator("#begin").click()
    expect(page.get_by_role("alert")).to_contain_text("Ask your instructor for a new link")
    page.reload()
    expect(page.get_by_label("Your token")).to_be_visible()
    expect(page.get_by_role("alert")).to_contain_text("Ask your instructor for a new link")


def test_a_frozen_service_is_told_of_until_it_thaws(plain, page):
    page.goto(f"{plain.url}/connect-four.html")
    expect(page.locator("#status")).to_have_text("Your move.")
    os.killpg(plain.process.pid, signal.SIGSTOP)
    try:
        page.keyboard.press("4")
        expect(page.get_by_role("alert")).to_contain_text(AWAY)
    finally:
        os.killpg(plain.process.pid, signal.SIGCONT)
    expect(page.locator("#status")).to_contain_text("The opponent played")
    expect(page.get_by_role("alert")).to_be_hidden()
