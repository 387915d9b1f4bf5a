// A player's own page: where they stand in each game, their past matches, and their data.

import { reportView as arenaView } from "./arena/review.js";
import { picture, reportView as connectFourView } from "./connect-four/board.js";
import { figure, learningCurve, shiftInWords, tasteTable } from "./shared/charts.js";
import { forgetDifficulty } from "./shared/difficulty.js";
import { byId, card, confirmed, counted, fill, html, note } from "./shared/dom.js";
import * as reports from "./shared/report.js";
import { download, enter, insist, path, request } from "./shared/session.js";

const MATCHES_A_PAGE = 15;
const TITLES = new Map([
  ["arena", "Arena"],
  ["connect-four", "Connect Four"],
]);
const PLAIN_VIEW = {
  lead: { title: "Who was winning", caption: "moves played", least: 1 },
  timeOf: (turn) => turn,
  unit: "value",
  moment: ({ turn, move, better }) => ({
    title: `Move ${turn + 1}: ${move}`,
    better: `${better} was better.`,
  }),
};

const { player, learner } = await enter("My record");
const own = path`players/${player}`;
const { name, games } = await insist("GET", own);
const query = new URLSearchParams(location.search);
const played = Object.keys(games);
const game = played.includes(query.get("game")) ? query.get("game") : played[0];

const read = (part) => insist("GET", path`games/${game}/players/${player}/${part}`);
const isArena = (it) => /^arena(-[0-9a-f]{12})?$/.test(it);
const titleOf = (it) =>
  TITLES.get(it) ?? (isArena(it) ? `Arena, other rules (${it.slice(6, 10)})` : it);
const when = (at) => new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

async function showCareer() {
  const [career, history, mastery, taste] = await Promise.all(
    ["reports", "history", "mastery", "taste"].map(read),
  );
  fill(
    byId("career"),
    career.place && reports.placeCard(career),
    history.matches.length > 0 &&
      card(
        `Your rating, after ${counted(history.matches.length, "match", "matches")}`,
        reports.ratingFigure(figure(career.rating.elo, career.unit)),
        learningCurve(history.matches, mastery.goal, { height: 150 }),
        !career.place && note(career.summary),
        reports.towardGoal(mastery),
      ),
    career.practice && reports.practiceCard(career.practice),
    career.matches.length > 0 && html("div", { class: "wide" }, matchesCard(career)),
    taste.turns > 0 && html("div", { class: "wide" }, tasteCard(taste)),
    !career.matches.length && !taste.turns && note("You have finished nothing in this game yet."),
  );
}

function matchesCard({ matches, unit }) {
  const row = ({ id, at, counted, rating, change, ...match }) => {
    const cells = [
      when(at),
      reports.verdict(match),
      counted ? figure(rating.elo, unit) : "Not counted",
      change != null && reports.signed(change),
      id && html("a", { href: path`?game=${game}&report=${id}` }, "Report"),
    ];
    return html(
      "tr",
      {},
      cells.map((it) => html("td", {}, it)),
    );
  };
  const rows = html("tbody");
  const showMore = () => {
    rows.append(...matches.slice(rows.rows.length, rows.rows.length + MATCHES_A_PAGE).map(row));
    more.hidden = rows.rows.length === matches.length;
  };
  const more = html("button", { onclick: showMore }, "Earlier matches");
  const headings = ["When", "Result", "Rating", "Change", ""].map((it) => html("th", {}, it));
  showMore();
  return card(
    "Your matches",
    html("table", {}, html("thead", {}, html("tr", {}, headings)), rows),
    more,
  );
}

const tasteCard = ({ turns, estimate, shifts }) =>
  card(
    `What you seem to like, after ${counted(turns, "turn")}`,
    tasteTable(estimate),
    shifts.slice(-3).map((shift) => note(shiftInWords(shift))),
  );

async function showPastReport(id) {
  const report = await reports.readReport(game, player, id);
  await reports.showReport(report, player, await viewOfGame(), note(when(report.at)));
  if (game !== "connect-four" || !report.course) return;
  byId("report").append(card("The end", html("div", { class: "ending" }, picture(report.course))));
}

async function viewOfGame() {
  if (isArena(game)) return arenaView(await insist("GET", "arena"));
  return game === "connect-four" ? connectFourView : PLAIN_VIEW;
}

async function erase() {
  const loses = "Every match, rating and choice goes, in every game. This cannot be undone.";
  if (!(await confirmed(`Erase all that is stored about ${player}?`, loses, "Erase"))) return;
  await request("DELETE", own);
  for (const it of TITLES.keys()) forgetDifficulty(it, player);
  location.replace("player.html");
}

function showData() {
  const save = () => download("GET", `${own}/export`, `${player}.json`);
  fill(
    byId("data"),
    html("h2", {}, "Your data"),
    note("The export holds all that is stored about you, and another playsense can import it."),
    html(
      "p",
      { class: "row" },
      html("button", { onclick: save }, "Export"),
      learner
        ? html("span", { class: "note" }, "To have it erased, ask your instructor.")
        : html("button", { class: "danger", onclick: erase }, "Erase"),
    ),
  ).hidden = false;
}

const tab = (it) =>
  html("a", { href: path`?game=${it}`, "aria-current": it === game ? "page" : null }, titleOf(it));

byId("title").textContent = name || player;
fill(byId("games"), played.map(tab));
if (!game || !query.has("report")) showData();
if (!game)
  fill(byId("career"), note("Nothing is on your record yet. Play a game, and look again."));
else if (query.has("report")) await showPastReport(query.get("report"));
else await showCareer();
