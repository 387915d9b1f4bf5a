// The instructor's page: which class is shown, and keeping it up to date.

import { byId, confirmed, counted } from "../shared/dom.js";
import { call, download, enter, onReconnect, path, request } from "../shared/session.js";
import { attempt, checkId, offer, say, typed } from "./parts.js";
import { address, load, onShow, show, state } from "./state.js";
import "./importing.js";
import "./list.js";
import "./plan.js";
import "./roster.js";

const REFRESH_MS = 10_000;
const EXPORTS = { workbook: "class.xlsx", "groups-csv": "groups.csv", "curves-csv": "curves.csv" };

const [status, rosterStatus] = [byId("class-status"), byId("roster-status")];
let wanted = new URLSearchParams(location.search).get("class") ?? localStorage.class;

async function refresh() {
  const asked = wanted;
  const { classes, games } = await call("GET", "classes");
  if (asked !== wanted) return;
  state.games = games;
  if (!classes.includes(wanted)) {
    if (wanted) say(status, `There is no class ${wanted} now.`);
    localStorage.removeItem("class");
    history.replaceState(null, "", location.pathname);
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    [wanted] = classes;
  }
  const names = classes.map((it) => [it, it]);
  offer(byId("classes"), names, wanted).hidden = !wanted;
  byId("welcome").hidden = Boolean(wanted);
  if (wanted) await load(wanted);
  else show(null);
  byId("class").hidden = !state.overview;
}

function open(id) {
  wanted = id;
  return refresh();
}

onShow(({ id }, another) => {
  if (!another) return;
  localStorage.class = id;
  history.replaceState(null, "", path`?class=${id}`);
  document.title = `${id} · Class · playsense`;
  say(rosterStatus, "");
});

byId("classes").onchange = ({ target }) => {
  say(status, "");
  open(target.value);
};

byId("create").onsubmit = attempt(status, async () => {
  const id = typed(byId("new-class"));
  checkId(id, "Give the class a name, with no slash in it.");
  const { classes } = await call("GET", "classes");
  if (classes.includes(id)) say(status, `There is a class called ${id} already. This is it.`);
  else await call("PUT", path`classes/${id}`, {});
  byId("new-class").value = "";
  await open(id);
});

byId("delete-class").onclick = async () => {
  const [{ id, learners }, own] = [state.overview, address()];
  const effects =
    `Its plan and its roster of ${counted(learners.length, "learner")} are deleted, and their ` +
    "links stop working. Their records stay.";
  if (!(await confirmed(`Delete the class ${id}?`, effects, "Delete class"))) return;
  await request("DELETE", own);
  await open(null);
  say(status, `Deleted the class ${id}.`);
  scrollTo(0, 0);
};

for (const [id, file] of Object.entries(EXPORTS)) {
  byId(id).onclick = attempt(rosterStatus, () =>
    download("GET", address(`/${file}`), `${state.overview.id} ${file}`),
  );
}

state.tokens = (await enter("Class")).tokens;
byId("links").hidden = !state.tokens;

let refreshing = null;
const catchUp = () => {
  if (!document.hidden) refreshing ??= refresh().finally(() => (refreshing = null));
};
setInterval(catchUp, REFRESH_MS);
document.addEventListener("visibilitychange", catchUp);
onReconnect(catchUp);
refresh();
