// Calls to the service, and the banner that says when they fail.

import { byId, fill, html } from "./dom.js";

const SLOW_MS = 3000; // after so long without an answer, see whether the service is there at all
const RETRY_MS = 1500;
const ATTEMPT_MS = 30_000;
const AWAY = "The service is not answering. This page will go on by itself when it is back.";
const BAD_TOKEN = "That link or token does not work any more. Ask your instructor for a new link.";

let complaint = {};
let away = false;
let checking = null;

export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Make an address from a template, with each value escaped. */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/**
 * Show a problem, or with "" none. It goes when it is dismissed, when a change succeeds, or when
 * the `address` that caused it answers.
 */
export function complain(text, address) {
  complaint = { text, address };
  drawBanner();
}

function drawBanner() {
  const dismiss = html("button", { "aria-label": "Dismiss", onclick: () => complain("") }, "×");
  fill(byId("problem"), away ? AWAY : [complaint.text, dismiss]).hidden = !away && !complaint.text;
  document.body.dataset.connection = away ? "away" : "up";
}

addEventListener("unhandledrejection", ({ reason }) => {
  if (!reason.quiet) complain(reason.message, reason.address);
});

/** Resolves once the service answers, and until then the banner says that it does not. */
export const whenReachable = () => (checking ??= awaitService().finally(() => (checking = null)));

/** Have `listener` called each time that the service is back, so as to catch up. */
export const onReconnect = (listener) => addEventListener("reconnect", listener);

async function awaitService() {
  const answers = () =>
    fetch("v1/status", { headers: credentials(), signal: AbortSignal.timeout(SLOW_MS) }).then(
      ({ status }) => status < 500,
      () => false,
    );
  while (!(await answers())) {
    if (!away) setAway(true);
    await sleep(RETRY_MS);
  }
  if (!away) return;
  setAway(false);
  dispatchEvent(new Event("reconnect"));
}

function setAway(now) {
  away = now;
  drawBanner();
}

const credentials = () =>
  sessionStorage.token ? { Authorization: `Bearer ${sessionStorage.token}` } : {};

/** A refusal is an Error with its `status`. A read that gets no answer shows only as the banner. */
export async function request(method, address, body, signal) {
  const headers = credentials();
  if (body && !(body instanceof Blob)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const slow = setTimeout(whenReachable, SLOW_MS);
  const response = await fetch(`v1/${address}`, { method, headers, body, signal }).catch(() => {});
  clearTimeout(slow);
  if (!response) {
    whenReachable();
    const quiet = method === "GET";
    const words = "The service did not answer, so that may not have been done. Try it again.";
    throw Object.assign(new Error(words), { quiet, address });
  }
  if (response.ok) {
    if (complaint.text && (method !== "GET" || complaint.address === address)) complain("");
    return response;
  }
  const { status, statusText } = response;
  const { detail } = await response.json().catch(() => ({ detail: statusText }));
  throw Object.assign(new Error(status === 401 ? BAD_TOKEN : detail), { status, address });
}

export const call = async (...sent) => (await request(...sent)).json();

/** A plain link could not carry the token. */
export async function download(method, address, name) {
  const href = URL.createObjectURL(await (await request(method, address)).blob());
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Like `call`, but tries until it is answered. Only for what counts once if it is sent twice. */
export async function insist(method, address, body) {
  for (;;) {
    try {
      return await call(method, address, body, AbortSignal.timeout(ATTEMPT_MS));
    } catch (error) {
      if (error.status && ![429, 502, 503, 504].includes(error.status)) throw error;
      if (error.status) complain(error.message, address);
      await Promise.all([whenReachable(), sleep(RETRY_MS)]);
    }
  }
}

/** Open a WebSocket. Its `tell(message)` sends JSON, and `refused` is set if we are turned away. */
export function connect(address, hello, onMessage) {
  const socket = new WebSocket(new URL(`v1/${address}`, location.href.replace(/^http/, "ws")));
  let slow = setTimeout(whenReachable, SLOW_MS);
  socket.tell = (message) => {
    if (socket.readyState !== WebSocket.OPEN) return false;
    slow ??= setTimeout(whenReachable, SLOW_MS);
    socket.send(JSON.stringify(message));
    return true;
  };
  socket.onopen = () => socket.tell({ token: sessionStorage.token, ...hello });
  socket.onmessage = async ({ data }) => {
    clearTimeout(slow);
    slow = null;
    const message = JSON.parse(data);
    if (message.type !== "error") {
      if (complaint.address === address) complain("");
      return onMessage(message);
    }
    socket.refused = true;
    // If the token is the cause, a request says so more plainly.
    const failure = await call("GET", "status").catch((error) => error);
    complain(failure.status === 401 ? failure.message : message.detail, address);
  };
  socket.addEventListener("close", ({ code }) => code === 1000 || whenReachable());
  return socket;
}

/**
 * Like `connect`, but opens the socket again whenever it drops, unless it was refused.
 * `tell` returns false in the meantime.
 */
export function stayConnected(address, hello, onMessage) {
  let socket;
  const open = () => {
    socket = connect(address, hello, onMessage);
    socket.onclose = async () => {
      if (socket.refused) return;
      await Promise.all([whenReachable(), sleep(RETRY_MS)]);
      open();
    };
  };
  open();
  return { tell: (message) => socket.tell(message) };
}
