// Who is playing, and the page's header. Pages also reach the service through this module.

import { takePart } from "../experiment/taking-part.js";
import { call, complain, insist, path } from "./connection.js";
import { fill, html, isTyping, note, openDialog } from "./dom.js";

export * from "./connection.js";

const PAGES = {
  Arena: "./",
  "Connect Four": "connect-four.html",
  Story: "story.html",
  "My record": "player.html",
  Class: "class.html",
  Experiments: "experiment.html",
};
const OPERATORS_PAGES = ["Class", "Experiments"];

// A sign-in link carries its token after the #, which a browser never sends. It lasts for the tab.
function takeToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!linked) return false;
  signIn(linked);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

// The styles show keys or touch controls by this class. It follows what was used last.
document.body.classList.toggle("touch", matchMedia("(pointer: coarse)").matches);
addEventListener("click", ({ pointerType }) => {
  if (pointerType === "touch") document.body.classList.add("touch");
});
addEventListener("keydown", (event) => isTyping(event) || document.body.classList.remove("touch"));

function signIn(token) {
  sessionStorage.token = token.replace(/[^!-~]/g, ""); // fetch would refuse to send the rest
  sessionStorage.arriving = true;
}

/** Draw the header, and return the service's status with the `player`. */
export async function enter(page, game) {
  const status = await insist("GET", "status").catch(askForToken);
  const { arriving } = sessionStorage;
  delete sessionStorage.arriving;
  if (arriving && status.learner && page === "Arena") await openClassGame(status.learner);
  // Each tab keeps its player, whatever name is typed in another.
  const player = status.learner ?? (sessionStorage.player ??= localStorage.player ?? "guest");
  const links = Object.entries(PAGES)
    .filter(([name]) => !OPERATORS_PAGES.includes(name) || !status.learner)
    .filter(([name]) => name !== "Experiments" || name === page || status.experiments.length)
    .map(([name, href]) =>
      html("a", { href, "aria-current": name === page ? "page" : null }, name),
    );
  const who = ["Playing as ", html("strong", {}, player)];
  fill(
    document.querySelector("header"),
    html("b", {}, html("img", { src: "shared/icon.svg", alt: "", width: 24 }), "playsense"),
    html("nav", {}, links),
    status.learner
      ? html("span", { class: "who note" }, who)
      : !OPERATORS_PAGES.includes(page) &&
        html("button", { class: "who", onclick: () => askName(player) }, who),
    status.tokens && html("button", { onclick: signOut }, "Sign out"),
  );
  if (status.experiments.includes(game)) takePart(game, player);
  return { ...status, player };
}

async function openClassGame(learner) {
  const { class_page } = await insist("GET", path`players/${learner}`);
  if (class_page === null || class_page === PAGES.Arena) return;
  location.replace(class_page);
  await new Promise(() => {});
}

/** The dialog stays until the name is accepted, so no one plays on another's record unawares. */
function askName(player) {
  const field = html("input", { value: player, maxlength: 128, autocomplete: "off" });
  const hint = html("p", { class: "note", role: "status" }, "Each name has its own record.");
  const typed = () => field.value.trim();
  const check = async () => {
    const name = typed();
    const { refusal, known } = await call("GET", path`names?name=${name}`);
    if (name !== typed()) return false;
    field.ariaInvalid = Boolean(refusal);
    hint.className = refusal ? "note danger" : "note";
    hint.textContent =
      refusal ??
      (known ? "Welcome back: this name has a record." : "This name starts a new record.");
    return !refusal;
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    if (!(await check())) return;
    if (typed() === player) return dialog.close();
    sessionStorage.player = localStorage.player = typed();
    location.reload();
  };
  const dialog = openDialog(
    "Who is playing?",
    html(
      "form",
      { onsubmit, oninput: check },
      html("label", {}, "Your name ", field),
      hint,
      html(
        "p",
        { class: "row" },
        html("button", { class: "primary" }, "Use this name"),
        html("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      ),
    ),
  );
  field.select();
}

function signOut() {
  sessionStorage.clear();
  location.reload();
}

function askForToken(error) {
  if (error.status !== 401) throw error;
  if (sessionStorage.token) complain(error.message);
  const field = html("input", { type: "password", required: "" });
  const onsubmit = (event) => {
    event.preventDefault();
    signIn(field.value.split("token=").pop().split("&")[0]);
    location.reload();
  };
  const label = html("label", {}, "Your token or sign-in link ", field);
  const button = html("button", { class: "primary" }, "Sign in");
  fill(
    document.querySelector("main"),
    html("form", { class: "card row", onsubmit }, label, button),
    note("A learner signs in by opening the link that their instructor gave them."),
  );
  field.focus();
  return new Promise(() => {});
}
