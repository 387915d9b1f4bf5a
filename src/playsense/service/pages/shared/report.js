// The report on a match, for any game. Its words come from the service.

import { learningCurve, spread } from "./charts.js";
import { byId, card, counted, fill, html, note } from "./dom.js";
import { effortChart, ladder, leadChart } from "./report-charts.js";
import { insist, path } from "./session.js";

const VERDICTS = { 1: "You won", 0.5: "A draw", 0: "You lost" };

const additions = [];

/**
 * Show something of your own, such as questions, at the top of the report that follows a match.
 * `make(report, player)` gives an element or nothing, or a promise of either. The report has the
 * match's `id` and `game`. A reload may show the same report again.
 */
export const afterMatch = (make) => additions.push(make);

export const verdict = ({ left, result }) =>
  left ? "You left" : (VERDICTS[result] ?? `You scored ${result}`);

export const signed = (change) => (change < 0 ? `−${-change}` : `+${change}`);

export const readReport = (game, player, id) =>
  insist("GET", path`games/${game}/players/${player}/reports/${id}`);

/**
 * `view` says how to show what is particular to the game: `lead` is a chart's title, caption and
 * least height; `timeOf(turn)` places a turn on it; `unit` names what a move gains; and
 * `moment(mistake, report)` gives a picture, a title and what was better. `more` goes by the heading.
 */
export async function showReport(report, player, view, more) {
  dispatchEvent(new Event("played"));
  if (report.withheld) {
    const heading = html("h2", { class: "verdict" }, verdict(report));
    const parts = [html("div", { class: "row wide" }, heading, more), note(report.withheld)];
    fill(byId("report"), parts).hidden = false;
    return;
  }
  const address = path`games/${report.game}/players/${player}`;
  const [history, mastery, ...added] = await Promise.all([
    ...["history", "mastery"].map((part) => insist("GET", `${address}/${part}`)),
    ...additions.map((make) => make(report, player)),
  ]);
  const margin = report.gap && !report.left && report.gap > 0 === (report.result === 0);
  const words = verdict(report) + (margin ? ` by ${Math.abs(report.gap)} ${view.unit}` : "");
  const heading = html("h2", { class: "verdict", tabindex: -1 }, words);
  fill(
    byId("report"),
    html("div", { class: "row wide" }, heading, more),
    added.map((it) => it && html("div", { class: "wide" }, it)),
    report.counted
      ? [placeCard(report), ratingCard(report, mastery), practiceCard(report.practice)]
      : html("p", { class: "card wide" }, report.why_moved),
    report.costliest && html("div", { class: "wide" }, momentsCard(report, view)),
    report.counted && figures(report, history.matches.slice(0, report.matches), mastery, view),
  ).hidden = false;
  heading.focus({ preventScroll: true });
}

export const placeCard = ({ place, rating }) =>
  card("Where you stand", html("p", { class: "lead" }, place.words), ladder(place.bots, rating));

export const ratingFigure = (text, change) =>
  html("p", { class: "rating" }, html("b", {}, text), change != null && signed(change));

export const towardGoal = ({ goal, progress }) =>
  goal != null && note(`Toward your class's goal of ${Math.round(goal)}: ${progress}.`);

const ratingCard = ({ game, rating, change, matches, why_moved }, mastery) =>
  card(
    `Your rating, after ${counted(matches, "match", "matches")}`,
    ratingFigure(Math.round(rating.elo), change),
    html("p", {}, why_moved),
    towardGoal(mastery),
    note(html("a", { href: path`player.html?game=${game}` }, "All your matches")),
  );

export function practiceCard(practice) {
  const { words = "No fault stands out. Keep playing.", seen_in, matches } = practice ?? {};
  return card(
    "One thing to practise",
    html("p", { class: "lead" }, words),
    seen_in > 1 && note(`It was your worst fault in ${seen_in} of your last ${matches} matches.`),
  );
}

function momentsCard(report, view) {
  const items = report.costliest.map((mistake, place) => {
    const { picture, title, better } = view.moment(mistake, report);
    return html(
      "li",
      {},
      picture,
      html("p", {}, html("span", { class: "badge" }, place + 1), html("b", {}, title)),
      mistake.why && html("p", {}, `This ${mistake.why}.`),
      note(better),
    );
  });
  return card(
    "Your costliest moments",
    items.length
      ? html("ol", { class: "moments" }, items)
      : note("No move of yours was clearly worse than another."),
  );
}

function figures(report, history, { goal }, view) {
  const marks = report.costliest ?? [];
  const effort =
    `Its ${counted(report.trades.length, "decision")}, by what it expected each to gain. ` +
    "This shows how it steered the match. It is no measure of your skill.";
  return html(
    "div",
    { class: "wide figures" },
    report.course?.leads.length > 1 &&
      card(
        view.lead.title,
        leadChart(report.course.leads, marks, view),
        marks.length > 0 && note("The numbers mark your costliest moments."),
      ),
    card(
      "Your rating so far",
      learningCurve(history, goal),
      note(`Your true level is very likely within the band: now ${spread(report.rating)}.`),
    ),
    report.trades.length > 0 &&
      card("The opponent's effort", effortChart(report.trades, view.unit), note(effort)),
  );
}
