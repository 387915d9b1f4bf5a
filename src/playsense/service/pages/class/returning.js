// Asks the instructor what to do with the ids on a roster that have been someone's before.

import { counted, html, note } from "../shared/dom.js";
import { cell, radios } from "./parts.js";
import { state } from "./state.js";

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
    cells.map((it) => cell(it, "words")),
  );
}

export function askAboutReturning(returning) {
  const listed = returning.toSorted((a, b) => a.same_name - b.same_name).slice(0, MOST_LISTED);
  const same = returning.filter((it) => it.same_name).length;
  // Another name for one of this class's own may be a correction, so nothing is assumed.
  const renamed = returning.some((it) => it.earlier_class === state.overview.id && !it.same_name);
  const headings = ["Id", "On this roster", "Before"].map((it) => html("th", {}, it));
  return [
    html("h2", {}, `${counted(returning.length, "id")} used before`),
    html("p", {}, `${same} under the same name, and ${returning.length - same} not.`),
    html("table", {}, html("tr", {}, headings), listed.map(row)),
    returning.length > listed.length && note(`And ${returning.length - listed.length} more.`),
    renamed && html("p", {}, "If you have only corrected names, carry on for everyone."),
    radios("returning", CHOICES, renamed ? null : "by_name"),
    note(
      "Starting fresh deletes nothing: the earlier record moves to an id such as 001@spring, " +
        "and its class still shows it. Sign-in links from earlier classes stop working.",
    ),
  ];
}
