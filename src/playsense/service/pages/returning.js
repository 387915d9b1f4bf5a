// Asks the instructor what to do with the ids on a roster that have been someone's before.

import { byId, counted, fill, html, note } from "./shared/dom.js";

const MOST_LISTED = 8;
const CHOICES = {
  by_name: "Carry on where the name is the same, and start the others fresh",
  fresh: "Start everyone fresh",
  carry_on: "Carry on for everyone: they are the same people",
};

function row({ player, name, earlier_class, earlier_name, same_name }) {
  const who = same_name ? "The same name" : earlier_name || "Another or an unknown name";
  const cells = [player, name, `${who}, in ${earlier_class || "a deleted class"}`];
  return html(
    "tr",
    {},
    cells.map((it) => html("td", {}, it)),
  );
}

function option([value, words]) {
  const checked = value === "by_name" ? "" : null;
  const radio = html("input", { type: "radio", name: "returning", value, checked });
  return html("p", {}, html("label", {}, radio, ` ${words}`));
}

/** Resolves to one of the choices, or to null if the instructor cancels. */
export function askAboutReturning(returning) {
  const listed = returning.toSorted((a, b) => a.same_name - b.same_name).slice(0, MOST_LISTED);
  const same = returning.filter((it) => it.same_name).length;
  const headings = ["Id", "On this roster", "Before"].map((it) => html("th", {}, it));
  const form = html(
    "form",
    { method: "dialog" },
    html("h2", { id: "returning-title" }, `${counted(returning.length, "id")} used before`),
    html("p", {}, `${same} under the same name, and ${returning.length - same} not.`),
    html("table", {}, html("tr", {}, headings), listed.map(row)),
    returning.length > listed.length && note(`And ${returning.length - listed.length} more.`),
    Object.entries(CHOICES).map(option),
    note(
      "Starting fresh deletes nothing: the earlier record moves to an id such as 001@spring, " +
        "and its class still shows it. Sign-in links from earlier classes stop working.",
    ),
    html(
      "p",
      { class: "row" },
      html("button", { class: "primary", value: "import" }, "Import"),
      html("button", { value: "" }, "Cancel"),
    ),
  );
  const dialog = fill(byId("returning"), form);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? form.elements.returning.value : null);
  });
}
