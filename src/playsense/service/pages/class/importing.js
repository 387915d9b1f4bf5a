// Importing a roster: a preview in which the columns can be picked, and then the import.

import { byId, counted, fill, html, note } from "../shared/dom.js";
import { call } from "../shared/session.js";
import { attempt, cell, formDialog, labelled, offer, picked, say } from "./parts.js";
import { askAboutReturning } from "./returning.js";
import { address, change } from "./state.js";

const MOST_LISTED = 200;
const PARTS = { player: "Id", name: "Name", last_name: "Last name, if apart", group: "Group" };

const [chooser, status] = [byId("roster"), byId("roster-status")];

byId("import").onclick = () => chooser.click();
chooser.onchange = attempt(status, async () => {
  const [chosen] = chooser.files;
  chooser.value = "";
  if (!chosen) return;
  // A copy, so that what is imported is what was previewed, even if the file is saved again.
  const file = new File([await chosen.arrayBuffer()], chosen.name);
  openPreview(file, await call("POST", address("/roster/check"), file));
});

function openPreview(file, preview) {
  const pickers = Object.keys(PARTS).map((name) => html("select", { name }));
  const unheaded = html("input", { type: "checkbox" });
  const result = html("div");
  const labels = pickers.map((it) => labelled(PARTS[it.name], it));
  const content = [
    html("div", { class: "row fields", onchange: () => check(pickers) }, labels),
    html("label", { class: "choice" }, unheaded, "The first row is a learner, not headings"),
    result,
  ];
  const query = (chosen) =>
    new URLSearchParams([
      ["headed", !unheaded.checked],
      ...chosen.map((it) => [it.name, it.value]),
    ]);
  const form = formDialog(`Import ${file.name}`, content, "Import", async () => {
    const choices = query(pickers);
    if (picked(result)) choices.set("returning", picked(result));
    await change(`/roster?${choices}`, file);
    say(status, `Imported: ${inWords(preview)}`);
  });
  form.dialog.classList.add("broad");

  function draw() {
    const headings = [["", "None"], ...preview.headings.map((it) => [it, it])];
    for (const it of pickers) offer(it, headings, preview.columns[it.name]);
    form.go.disabled = Boolean(preview.problem);
    if (pickers.some((it) => it.value)) say(form.status, preview.problem ?? "", true);
    else say(form.status, "Pick the columns that hold the learners' ids and names.");
    fill(result, !preview.problem && effects(preview));
  }

  let latest;
  async function check(chosen) {
    form.go.disabled = true;
    const asked = (latest = call("POST", address(`/roster/check?${query(chosen)}`), file));
    const answer = await asked.catch(({ message }) => ({ ...preview, problem: message }));
    if (asked !== latest) return;
    preview = answer;
    draw();
  }

  unheaded.onchange = () => check([]);
  draw();
}

const inWords = ({ added, changed, unchanged }) =>
  `${added.length} new, ${changed.length} changed, ${unchanged} unchanged.`;

function effects(preview) {
  const { added, changed, absent, left_out, returning } = preview;
  const all = [...changed, ...added];
  const headings = ["Id", "Name", "Group", "Change"].map((it) => html("th", {}, it));
  const table = html(
    "table",
    {},
    html("thead", {}, html("tr", {}, headings)),
    html("tbody", {}, all.slice(0, MOST_LISTED).map(row)),
  );
  return [
    html("p", {}, html("b", {}, inWords(preview))),
    absent > 0 &&
      note(`Not in this file, and staying in the class: ${counted(absent, "learner")}.`),
    left_out > 0 &&
      note(`Left out as staff, withdrawn or not a person: ${counted(left_out, "row")}.`),
    all.length > 0 && html("div", { class: "scrolling", tabindex: 0 }, table),
    all.length > MOST_LISTED && note(`And ${all.length - MOST_LISTED} more.`),
    returning.length > 0 && askAboutReturning(returning),
  ];
}

function row({ player, name, group, before }) {
  const was = before && [
    before.name !== name && `was ${before.name || "nameless"}`,
    before.group !== group && `was in ${before.group || "no group"}`,
  ];
  const cells = [player, name, group, was ? was.filter(Boolean).join(", ") : "new"];
  return html(
    "tr",
    {},
    cells.map((it) => cell(it, "words")),
  );
}
