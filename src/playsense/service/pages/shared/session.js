// Who is playing, the page's header, and calls to the service.

import { byId, fill, html } from "./dom.js";

const PAGES = {
  Arena: "./",
  "Connect Four": "connect-four.html",
  Story: "story.html",
  Class: "class.html",
};

// A sign-in link carries its token after the #, which a browser never sends. It lasts for the tab.
function takeToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!linked) return false;
  sessionStorage.token = linked;
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}
takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());

/** Make an address from a template, with each value escaped. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export async function request(method, address, body) {
  const headers = sessionStorage.token ? { Authorization: `Bearer ${sessionStorage.token}` } : {};
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(`v1/${address}`, { method, headers, body }).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
  throw Object.assign(new Error(detail), { status: response.status });
}

export const call = async (method, address, body) => (await request(method, address, body)).json();

export function connect(address, hello, onMessage) {
  const socket = new WebSocket(new URL(`v1/${address}`, location.href.replace(/^http/, "ws")));
  socket.onopen = () => socket.send(JSON.stringify({ token: sessionStorage.token, ...hello }));
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "error") complain(message.detail);
    else onMessage(message);
  };
  return socket;
}

export function complain(text) {
  byId("problem").textContent = text;
  byId("problem").hidden = !text;
}

addEventListener("unhandledrejection", (event) => complain(event.reason.message));

/** Draw the header, and return the player and whether tokens are in use. */
export async function enter(page) {
  const status = await call("GET", "status").catch(askForToken);
  const player = status.learner ?? sessionStorage.player ?? localStorage.player ?? "guest";
  const links = Object.entries(PAGES)
    .filter(([name]) => name !== "Class" || !status.learner)
    .map(([name, href]) =>
      html("a", { href, "aria-current": name === page ? "page" : null }, name),
    );
  fill(
    document.querySelector("header"),
    html("b", {}, html("img", { src: "shared/icon.svg", alt: "", width: 24 }), "playsense"),
    html("nav", {}, links),
    status.learner
      ? html("span", { class: "note" }, `Playing as ${player}`)
      : page !== "Class" && nameField(player),
    status.tokens && html("button", { onclick: signOut }, "Sign out"),
  );
  return { ...status, player };
}

function nameField(player) {
  const onchange = ({ target }) => {
    if (!target.reportValidity()) return;
    sessionStorage.player = localStorage.player = target.value.trim() || "guest";
    location.reload();
  };
  const rules = {
    maxlength: 128,
    pattern: "(?!\\.\\.?$)[^\\/]*",
    title: "Any name without a slash",
  };
  return html("label", {}, "Playing as ", html("input", { value: player, onchange, ...rules }));
}

function signOut() {
  sessionStorage.clear();
  location.reload();
}

function askForToken(error) {
  if (error.status !== 401) throw error;
  if (sessionStorage.token) complain("That token is not valid. It may have been replaced.");
  const field = html("input", { type: "password", required: "", pattern: "\\s*[!-~]+\\s*" });
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.token = field.value.trim().split("#token=").pop();
    location.reload();
  };
  const label = html("label", {}, "Your token or sign-in link ", field);
  const button = html("button", { class: "primary" }, "Sign in");
  fill(
    document.querySelector("main"),
    html("form", { class: "card row", onsubmit }, label, button),
  );
  field.focus();
  return new Promise(() => {});
}
