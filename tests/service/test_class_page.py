"""The class page in a real browser: by keyboard, by touch, and in two tabs."""

import fastexcel
import pytest
from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
REFRESH = "document.dispatchEvent(new Event('visibilitychange'))"


@pytest.fixture
def own(plain, player):
    """The address of a class of three, in the groups A and B."""
    roster = f"id,name,group\n{player}1,Zimmer,A\n{player}2,Álvarez,A\n{player}3,Øster,B\n"
    plain.http.post(f"/v1/classes/{player}/roster", content=roster)
    return f"/v1/classes/{player}"


def visit(page, server, class_id, learners=3):
    page.goto(f"{server.url}/class.html?class={class_id}")
    expect(page.locator("#list")).to_be_visible()
    expect(page.locator("#learners tr")).to_have_count(learners)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def press(page, name):
    """Press a button by keyboard, in the uppermost dialog if one is open."""
    button(page, name).last.press("Enter")


def names(page):
    return page.locator("#learners button")


def upload(page, content):
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.locator("#roster").set_input_files(file)
    return page.get_by_role("dialog")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def play(server, player, matches, game="quiz"):
    own = f"/v1/games/{game}/players/{player}"
    for match in range(matches):
        server.http.post(f"{own}/moves", json={"event_id": f"m{match}", "scores": {"a": 0}})
        server.http.post(f"{own}/finish", json={"event_id": f"f{match}", "result": 1})


def test_an_instructor_goes_from_roster_to_export_and_back(guarded, page, player):
    first = f"007{int(player, 16)}"
    choice = {"event_id": "c", "offered": [MARKUP, "b"]}
    guarded.http.post(f"/v1/games/quiz/players/{first}/choices", json=choice)
    play(guarded, first, 8)
    page.goto(f"{guarded.url}/class.html#token={guarded.token}")
    page.get_by_label("Name of a new class").fill("Spring & co?")
    press(page, "Create")
    expect(page).to_have_title("Spring & co? · Class · playsense")
    page.get_by_label("Game").select_option("quiz")
    page.get_by_label("Mastery goal").select_option("Reach a rating")
    page.get_by_label("Rating or level").fill("1200")

    dialog = upload(page, f"Nr;Wer\n{first};{MARKUP}\n{player};=SUM(A1)\n")
    expect(button(dialog, "Import")).to_be_disabled()
    dialog.locator("[name=player]").select_option("Nr")
    dialog.locator("[name=name]").select_option("Wer")
    expect(dialog).to_contain_text("=SUM(A1)")
    press(page, "Import")
    expect(page.locator("#roster-status")).to_contain_text("2 new, 0 changed")
    press(page, "Deal into groups")
    press(page, "Deal")
    page.get_by_label("Target win rate of B").fill("75")
    page.reload()
    expect(page.locator("#plan-status")).to_have_text("Not saved yet.")
    press(page, "Save")
    expect(page.get_by_role("row", name=MARKUP)).to_contain_text("★ mastered")

    press(page, MARKUP)
    expect(page.get_by_role("img", name="The rating over 8 matches")).to_be_visible()
    expect(page.get_by_role("dialog").get_by_role("cell", name=MARKUP)).to_be_visible()
    assert page.locator("img[src=x]").count() == 0
    page.keyboard.press("Escape")

    groups = downloaded(page, "Groups CSV").read_text("utf-8-sig")
    assert ",B,0.75," in groups and ",'=SUM(A1)," in groups
    assert len(downloaded(page, "Curves CSV").read_bytes().splitlines()) == 1 + 8
    page.locator("#roster").set_input_files(downloaded(page, "Excel workbook"))
    expect(page.get_by_role("dialog")).to_contain_text("0 new, 0 changed, 2 unchanged")
    press(page, "Cancel")

    press(page, "Sign-in links")
    links = fastexcel.read_excel(downloaded(page, "Make links").read_bytes()).load_sheet(0)
    page.goto({id: link for id, _, link in links.to_polars().rows()}[first])
    expect(page.locator("header")).to_contain_text(f"Playing as {first}")
    assert "token" not in page.url and page.get_by_role("link", name="Class").count() == 0


def test_an_instructor_chooses_who_carries_on_into_a_second_term(plain, page, player, own):
    autumn = f"/v1/classes/autumn{player}"
    for term in own, autumn:
        plain.http.put(term, json={"game": "quiz"})
    for number in "12":
        play(plain, player + number, 1)
    visit(page, plain, f"autumn{player}", 0)
    for choice, learners in ("Cancel", 0), ("Import", 2):
        dialog = upload(page, f"id,name\n{player}1,Zimmer\n{player}2,Later\n")
        expect(dialog).to_contain_text(f"Álvarez, in {player}")
        press(page, choice)
        expect(dialog).to_have_count(0)
        expect(names(page)).to_have_count(learners)
    played = [
        [it["matches"] for it in plain.http.get(term).json()["learners"]] for term in (own, autumn)
    ]
    assert played == [[1, 1, 0], [0, 1]]


def test_a_corrected_name_does_not_start_a_learner_fresh_unasked(plain, page, player, own):
    play(plain, f"{player}1", 1)
    visit(page, plain, player)
    dialog = upload(page, f"id,name\n{player}1,Zimmermann\n")
    expect(dialog.get_by_role("radio")).to_have_count(3)
    expect(dialog.get_by_role("radio", checked=True)).to_have_count(0)
    dialog.get_by_label("Carry on for everyone").check()
    press(page, "Import")
    expect(names(page).last).to_have_text("Zimmermann")
    assert plain.http.get(f"/v1/players/{player}1").json()["games"] == {"quiz": 2}


def test_an_older_tab_keeps_what_was_saved_elsewhere(plain, page, player, own):
    visit(page, plain, player)
    page.get_by_label("Target win rate of A").fill("60")
    plain.http.put(own, json={"game": "connect-four", "goal": "1600", "targets": {"A": 0.8}})
    press(page, "Save")
    expect(page.locator("#plan-status")).to_contain_text("changed to 80% elsewhere")
    expect(page.get_by_label("Rating or level")).to_have_value("1600")
    page.get_by_label("Rating or level").fill("70")
    press(page, "Save")
    expect(page.locator("#plan-status")).to_contain_text("not 70")
    page.get_by_label("Mastery goal").select_option("bot:easy")
    press(page, "Save")
    expect(page.locator("#plan-status")).to_have_text("Saved.")
    plan = {"game": "connect-four", "goal": "70%:easy", "targets": {"A": 0.6}}
    assert plain.http.get(own).json()["plan"] == plan


def test_one_learner_is_added_renamed_and_removed(plain, page, player, own):
    visit(page, plain, player)
    press(page, "Add a learner")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Name").fill("Kim")
    dialog.get_by_label("Id").fill(f"{player}1")
    press(page, "Add")
    expect(dialog).to_contain_text("Zimmer is in this class already")
    dialog.get_by_label("Id").fill(f"{player}4")
    press(page, "Add")
    press(page, "Kim")
    dialog.get_by_label("Name").fill("Kimi")
    plain.http.put(f"{own}/learners/{player}4", json={"group": "B"})
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Kimi").get_by_role("cell").nth(2)).to_have_text("B")
    press(page, "Kimi")
    for answer, left in ("Cancel", 4), ("Remove", 3):
        press(page, "Remove from class")
        button(page.get_by_role("dialog", name="Remove Kimi from"), answer).click()
        expect(page.get_by_role("dialog", name="Remove Kimi from")).to_have_count(0)
        expect(names(page)).to_have_count(left)


def test_three_hundred_learners_on_a_phone(plain, browser, player, own):
    long_name = "Featherstonehaugh-Cholmondeley"
    rows = "".join(
        f"{player}-{it},{long_name} {it},Period 7 with {long_name}\n" for it in range(297)
    )
    plain.http.put(own, json={"game": "quiz"})
    plain.http.post(f"{own}/roster", content=f"id,name,group\n{rows}")
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        visit(page := context.new_page(), plain, player, 300)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        shown = names(page).all_text_contents()
        assert [shown[0], *shown[-3:]] == ["Álvarez", f"{long_name} 296", "Øster", "Zimmer"]

        names(page).first.tap()
        button(page, "Close").tap()
        page.evaluate("scrollTo(0, 5000)")
        play(plain, f"{player}3", 2)
        page.evaluate(REFRESH)
        expect(page.locator("#groups").get_by_role("row", name="B ").first).to_contain_text("100%")
        top = page.evaluate("scrollY")
        assert abs(top - 5000) < 50

        button(page, "Rating").tap()
        expect(names(page).first).to_have_text("Øster")
        page.get_by_label("Search").fill("alv")
        expect(names(page)).to_have_text(["Álvarez"])
        page.reload()
        expect(names(page)).to_have_text(["Álvarez"])
        button(page, "Show everyone").tap()
        expect(names(page)).to_have_count(300)
