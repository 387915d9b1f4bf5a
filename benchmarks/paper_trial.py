"""Runs the skill paper's trial in a real browser, from the link to the tables.

The players are simulated: scripts in the page that press keys, some more aptly than others.
It needs `chromium` on PATH, and takes about six minutes.

    python benchmarks/paper_trial.py --out trial
"""

import argparse
import csv
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

PLAYSENSE = sys.executable, "-m", "playsense"
PATIENCE_MS = 1_200_000

# Five times a second it looks at the fight, and with the chance `skill` does something useful.
PLAYER = """(skill) => {
  let fighters, held = [];
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      super(...given);
      this.addEventListener("message", ({ data }) => (fighters = JSON.parse(data).fighters));
    }
  };
  const fire = (type) => (code) =>
    document.body.dispatchEvent(new KeyboardEvent(type, { code, bubbles: true }));
  const any = (...options) => options[Math.floor(Math.random() * options.length)];
  setInterval(() => {
    held.splice(0).forEach(fire("keyup"));
    if (!fighters) return;
    const away = fighters[1].body[0] - fighters[0].body[0];
    const apt =
      Math.abs(away) > 130
        ? [away > 0 ? "ArrowRight" : "ArrowLeft"]
        : any(["KeyX"], ["KeyZ"], ["ArrowDown", "KeyX"], ["Digit1"]);
    held = Math.random() < skill ? apt : any([], [], ["ArrowUp"], ["ArrowLeft"], ["ArrowRight"]);
    held.forEach(fire("keydown"));
  }, 200);
  // No one is watching, so few frames need to be drawn.
  window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 100);
}"""


def take_trial(browser, link, skills):
    """All play at once, each in a browser profile of their own. Return each player's skill."""
    pages = {}
    for skill in skills:
        page = browser.new_page(viewport={"width": 480, "height": 480})
        page.set_default_timeout(PATIENCE_MS)
        page.add_init_script(f"({PLAYER})({skill})")
        page.goto(link)
        page.get_by_role("button", name="I agree").click()
        page.get_by_text("match 1 of 1").wait_for()
        page.wait_for_selector("body[data-phase=idle]")
        pages[page.locator(".who strong").inner_text()] = page
        page.get_by_role("button", name="Fight").click()
    for page in pages.values():
        for radio in 0, 1:
            page.get_by_role("radio", name="3").nth(radio).check()
        page.get_by_role("textbox").fill("This player is simulated.")
        page.get_by_role("button", name="Send").click()
        page.get_by_role("dialog", name="Thank you").wait_for()
        page.close()
    return dict(zip(pages, skills, strict=True))


def main(out, skills):
    token = os.environ["PLAYSENSE_TOKEN"] = secrets.token_hex(20)
    command = [*PLAYSENSE, "serve", "--port", "0", "--experiment", "skill-paper"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(
                found[0] for it in server.stdout if (found := re.search(r"http\S+#\w+", it))
            )
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                skill_of = take_trial(browser, link, skills)
                page = browser.new_page(viewport={"width": 1100, "height": 700})
                page.goto(f"{link.partition('join.html')[0]}experiment.html#token={token}")
                page.wait_for_selector(".histograms svg")
                page.screenshot(path=out / "results.png", full_page=True)
        finally:
            server.terminate()
    subprocess.run([*PLAYSENSE, "experiment", "export", "skill-paper", "--out", out], check=True)
    with (out / "matches.csv").open(encoding="utf-8") as file:
        matches = sorted(csv.DictReader(file), key=lambda it: -float(it["hva"]))
    print("| Share of apt moves | HVA | Gap | Result |\n|---|---|---|---|")
    for it in matches:
        figures = f"{float(it['hva']):.2f} | {float(it['gap']):.0f} | {it['result']}"
        print(f"| {skill_of[it['player']]:.0%} | {figures} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--skills", type=float, nargs="+", default=[0.05, 0.25, 0.5, 0.75, 1.0])
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"PLAYSENSE_HOME": home, "PLAYSENSE_DATABASE": f"{home}/profiles.db"}
        main(given.out, given.skills)
