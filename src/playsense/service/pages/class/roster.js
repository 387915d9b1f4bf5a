// Adding one learner, dealing groups, and sign-in links.

import { byId, confirmed, counted, fill, html, note } from "../shared/dom.js";
import { download, path, request } from "../shared/session.js";
import { LINK_WARNING, attempt, formDialog, groupField, labelled, picked } from "./parts.js";
import { checkId, radios, say, textField, typed } from "./parts.js";
import { address, change, groupNames, load, onShow, state } from "./state.js";

const SAME_PERSON = {
  carry_on: "The same person, who keeps their record",
  fresh: "Someone new, who starts with no record",
};

const status = byId("roster-status");

byId("add").onclick = () => {
  const [name, id] = [textField("", { required: "" }), textField()];
  const [group, groupLabel] = groupField("");
  const question = html("div");
  id.oninput = () => fill(question);
  const fields = [labelled("Name", name), labelled("Id, if they have one", id), groupLabel];
  const content = [html("div", { class: "row fields" }, fields), question];
  formDialog("Add a learner", content, "Add", async () => {
    const [typedName, typedId, typedGroup] = [name, id, group].map(typed);
    const learner = { player: typedId || typedName, name: typedName, group: typedGroup };
    checkId(learner.player, "Give them an id with no slash in it.");
    const choice = picked(question) ? path`?returning=${picked(question)}` : "";
    try {
      await request("POST", address(`/learners${choice}`), learner);
    } catch (error) {
      if (error.status !== 409) throw error;
      fill(question, html("p", {}, error.message), radios("returning", SAME_PERSON));
      throw new Error("Choose one, or change the id.");
    }
    await load();
    say(status, `Added ${typedName || typedId}.`);
  });
};

byId("deal").onclick = () => {
  const { learners } = state.overview;
  const ungrouped = learners.filter((it) => !it.group).length;
  const names = textField(groupNames().join(", ") || "A, B", { required: "", maxlength: null });
  const choices = {
    ...(ungrouped && { ungrouped: `The ${counted(ungrouped, "learner")} with no group` }),
    ...(ungrouped < learners.length && { everyone: `Everyone again: all ${learners.length}` }),
  };
  const who = html("div", {}, radios("who", choices, Object.keys(choices)[0]));
  const content = [
    html("div", { class: "fields" }, labelled("Groups, with commas between", names)),
    who,
    note("They are dealt at random, in equal numbers. Matches played so far stay where they were."),
  ];
  formDialog("Deal into groups", content, "Deal", async () => {
    const groups = [
      ...new Set(
        typed(names)
          .split(/[,;]/)
          .map((it) => it.trim()),
      ),
    ].filter(Boolean);
    if (!groups.length) throw new Error("Name the groups, such as A, B.");
    const everyone = picked(who) === "everyone";
    await change("/deal", { groups, everyone });
    const dealt = counted(everyone ? learners.length : ungrouped, "learner");
    say(status, `Dealt ${dealt} into ${groups.join(", ")}.`);
  });
};

byId("links").onclick = attempt(status, async () => {
  const { id, learners } = state.overview;
  const question = `Make new sign-in links for ${counted(learners.length, "learner")}?`;
  const effects = "You get a spreadsheet with one link for each. Earlier links stop working.";
  if (!(await confirmed(question, effects + LINK_WARNING, "Make links"))) return;
  await download("POST", path`classes/${id}/links.xlsx`, `${id} links.xlsx`);
  say(status, "The links are in your downloads. Send each learner their own.");
});

onShow(({ learners }) => {
  byId("deal").disabled = byId("links").disabled = !learners.length;
});
