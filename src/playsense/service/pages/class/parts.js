// Small pieces that several parts of the class page use.

import { fill, html, openDialog } from "../shared/dom.js";
import { groupNames } from "./state.js";

const MARKS = {
  mastered: "★",
  progressing: "▲",
  stuck: "■",
  steady: "►",
  "too early to tell": "○",
  "not started": "–",
};
const DAY_MS = 86_400_000;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

/** Links use the address of this page. */
export const LINK_WARNING = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)
  ? " Links made here work only on this computer. For others, open this page under the address " +
    "by which they know it."
  : "";

export const STATUSES = Object.keys(MARKS);

export const statusOf = ({ progress, last_played }) => (last_played ? progress : "not started");

export const statusLabel = (status) =>
  html("span", { class: status.replaceAll(" ", "-") }, `${MARKS[status]}\u00a0${status}`);

export const nameOf = ({ name, player }) => name || player;

export const cell = (content, style) => html("td", { class: style }, content);

export const button = (text, onclick, style) =>
  html("button", { type: "button", class: style, onclick }, text);

export const labelled = (text, control) => html("label", {}, `${text} `, control);

export const textField = (value = "", attributes = {}) =>
  html("input", { value, maxlength: 128, autocomplete: "off", ...attributes });

/** A field's text, without the stray spaces and tabs that pasting brings. */
export const typed = (field) => field.value.replace(/\s+/g, " ").trim().normalize();

/** An id becomes part of an address, so a request that named a bad one would go astray. */
export function checkId(id, advice) {
  if (/^\.{0,2}$|\//.test(id)) throw new Error(advice);
}

/** A field for a group's name, which suggests those that the class has. */
export function groupField(value) {
  const names = groupNames().map((it) => html("option", { value: it }));
  const field = textField(value, { list: "group-names" });
  return [field, [labelled("Group", field), html("datalist", { id: "group-names" }, names)]];
}

/** Give a select its `[value, text]` pairs. Unchanged ones are left alone, as it may be open. */
export function offer(select, pairs, chosen) {
  const wanted = JSON.stringify(pairs);
  if (select.offered !== wanted) {
    select.offered = wanted;
    fill(
      select,
      pairs.map(([value, text]) => html("option", { value }, text)),
    );
  }
  if (select.value !== chosen) select.value = chosen;
  return select;
}

/** Put these rows in a table's body. Those already in place stay, and so keep the focus. */
export function arrange(body, rows) {
  const [wanted, focused] = [new Set(rows), document.activeElement];
  for (const row of [...body.children]) if (!wanted.has(row)) row.remove();
  let next = body.firstChild;
  for (const row of rows) {
    if (row === next) next = row.nextSibling;
    else body.insertBefore(row, next);
  }
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

export function dayInWords(time) {
  const midnight = (date) => date.setHours(0, 0, 0, 0);
  const days = Math.round((midnight(new Date(time)) - midnight(new Date())) / DAY_MS);
  return relative.format(days, "day");
}

export function say(status, text, failed = false) {
  status.textContent = text;
  status.classList.toggle("danger", failed);
}

export const statusLine = () => html("p", { class: "note", role: "status" });

/** Make a handler that runs once at a time, and says in `status` why it failed. */
export function attempt(status, action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    busy = true;
    say(status, "");
    try {
      await action(event);
    } catch (error) {
      say(status, error.message, true);
    } finally {
      busy = false;
    }
  };
}

/** A dialog with a form. It closes once `submit` has succeeded, and otherwise says why not. */
export function formDialog(title, content, action, submit) {
  const [status, go] = [statusLine(), html("button", { class: "primary" }, action)];
  const onsubmit = attempt(status, async () => {
    await submit();
    dialog.close();
  });
  const cancel = button("Cancel", () => dialog.close());
  const form = html("form", { onsubmit }, content, status, html("p", { class: "row" }, go, cancel));
  const dialog = openDialog(title, form);
  return { dialog, status, go };
}

/** Radio buttons, from an object of values and their words. */
export const radios = (name, choices, chosen) =>
  Object.entries(choices).map(([value, words]) => {
    const checked = value === chosen ? "" : null;
    const radio = html("input", { type: "radio", name, value, checked, required: "" });
    return html("label", { class: "choice" }, radio, words);
  });

export const picked = (container) => container.querySelector("input:checked")?.value;
