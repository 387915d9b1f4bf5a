// The operator's page: each arm beside the first, the players, and what they wrote.

import { extent, plot } from "../shared/charts.js";
import { byId, card, counted, fill, html, note, percent, svg } from "../shared/dom.js";
import { download, enter, insist, path } from "../shared/session.js";

const ROWS_A_PAGE = 50;
const BINS = 21;

await enter("Experiments");
const listed = await insist("GET", "experiments");
const query = new URLSearchParams(location.search);
const ofGame = listed.filter(({ game }) => game === (query.get("game") ?? game));
const chosen =
  listed.find(({ name }) => name === query.get("name")) ??
  ofGame.find(({ state }) => state === "running") ??
  ofGame[0];

const cells = (tag, contents) => contents.map((it) => html(tag, {}, it));
const tableRow = (contents) => html("tr", {}, cells("td", contents));
const number = (value) =>
  value == null ? "–" : String(+value.toFixed(Math.abs(value) < 100 ? 2 : 0)).replace("-", "−");
const spelled = ({ is_share }, value) => (is_share ? percent(value) : number(value));

function table(headings, rows) {
  const body = html("tbody");
  const showMore = () => {
    body.append(...rows.slice(body.rows.length, body.rows.length + ROWS_A_PAGE).map(tableRow));
    more.hidden = body.rows.length === rows.length;
  };
  const more = html("button", { onclick: showMore }, "More");
  showMore();
  return [html("table", {}, html("thead", {}, html("tr", {}, cells("th", headings))), body), more];
}

function compared({ is_share }, { verdict, estimate, low, high }) {
  if (estimate == null) return note("Too few players to compare.");
  const signed = (it) => (it > 0 ? "+" : "") + number(is_share ? Math.round(100 * it) : it);
  const size = signed(estimate) + (is_share ? " points" : "");
  if (low == null) return note(`${size}. The players do not vary, so there is no interval.`);
  const words = `${size} (${signed(low)} to ${signed(high)}): ${verdict}`;
  return note(verdict === "no clear difference" ? words : html("b", { class: "you" }, words));
}

function armsCard({ arms, measures, design, fewest_players }) {
  const heading = ({ name, terms }) => [
    html("b", {}, name),
    note(Object.entries(terms).map((it) => it.join(" ")).join(", ")), // prettier-ignore
  ];
  const figure = (measure, { name, target }) => {
    const { mean, players, difference } = measure.arms[name];
    const aim = measure.id === "win_rate" && target != null ? `, aiming at ${percent(target)}` : "";
    return [
      html("b", {}, spelled(measure, mean)),
      html("span", { class: "note" }, `${aim} (${counted(players, "player")})`),
      difference && compared(measure, difference),
    ];
  };
  const rows = measures.map((it) => [it.title, ...arms.map((arm) => figure(it, arm))]);
  const method =
    `Each difference is from ${arms[0].name}, ${design} players, with a 95% interval. It needs ` +
    `${fewest_players} players in each arm, and far more to show a small effect. Where arms are ` +
    "alike, about one difference in twenty still looks real, and more if you stop when one does.";
  return card(
    "By arm",
    table(["", ...arms.map(heading)], [["Players", ...arms.map((it) => it.players)], ...rows]),
    note("Each player counts once, however much they have played."),
    arms.length > 1 && note(method),
  );
}

/** Histograms of the opponent's moves against some players, all on the same axis. */
async function showTrades(place, players) {
  const address = ({ player, arm }) =>
    path`experiments/${chosen.name}/players/${player}/trades?arm=${arm}`;
  const answers = await Promise.all(players.map((it) => insist("GET", address(it))));
  const reach = extent(answers.flatMap(({ trades }) => trades.map(Math.abs)))[1] || 1;
  const width = (2 * reach) / (BINS - 1);
  const chart = ({ trades }, at) => {
    const counts = Array(BINS).fill(0);
    for (const trade of trades) counts[Math.round((trade + reach) / width)] += 1;
    const { player, figures } = players[at];
    const label = `${player}: HVA ${number(figures.hva)}, ${counted(trades.length, "decision")}`;
    const axes = { across: [-reach - width, reach + width], up: [0, Math.max(...counts)] };
    const words = { label, caption: "what the opponent expected its move to gain" };
    const bars = (x, y) =>
      counts.map((count, bin) => {
        const [left, right] = [-0.45, 0.45].map((side) => x((bin + side) * width - reach));
        const box = { x: left, width: right - left, y: y(count), height: y(0) - y(count) };
        return svg("rect", { class: "solid them", ...box });
      });
    return card(label, plot({ ...axes, ...words, stepAcross: 0, stepUp: 1 }, bars));
  };
  fill(place, answers.every(({ trades }) => trades.length) && answers.map(chart));
}

function playersCards({ players, measures }) {
  const hva = ({ figures }) => figures.hva ?? -Number.MAX_VALUE;
  const ranked = players.toSorted((a, b) => Math.sign(hva(b) - hva(a)));
  const searched = ranked.filter(({ figures }) => figures.hva != null);
  const charts = html("div", { class: "histograms" });
  if (searched.length) showTrades(charts, [...new Set([searched[0], searched.at(-1)])]);
  const onclick = (it) => async () => {
    await showTrades(charts, [it]);
    charts.scrollIntoView({ block: "nearest" });
  };
  const row = (it) => [
    searched.includes(it) ? html("button", { onclick: onclick(it) }, it.player) : it.player,
    it.arm,
    ...measures.map(({ id, ...measure }) =>
      ["came_back", "left"].includes(id)
        ? (["no", "yes"][it.figures[id]] ?? "–")
        : spelled(measure, it.figures[id]),
    ),
  ];
  const headings = ["Player", "Arm", ...measures.map(({ title }) => title)];
  const title = searched.length ? "Players, from the highest HVA" : "Players";
  const rows = ranked.length ? table(headings, ranked.map(row)) : note("No one has joined yet.");
  return [card(title, rows), charts];
}

function commentsCard({ comments }) {
  const row = ({ player, arm, question, text }) => [
    ...[player, arm, question],
    html("span", { class: "comment" }, text),
  ];
  return card("What they wrote", table(["Player", "Arm", "Question", "Answer"], comments.map(row)));
}

function aboutCard({ name, game, state, link }, { title }) {
  const save = (it) => {
    const onclick = () => download("GET", path`experiments/${name}/${it}.csv`, `${it}.csv`);
    return html("button", { onclick }, `${it}.csv`);
  };
  const field = html("input", { class: "link", readonly: "", value: link, "aria-label": "Link" });
  return html(
    "section",
    { class: "card" },
    html("h1", {}, title),
    note(`${name}, in ${game}, is ${state}.`),
    link && html("p", { class: "row" }, "Players join by this link:", field),
    html("p", { class: "row" }, ["players", "matches", "answers"].map(save)),
    note(`For the decisions and the keys too: playsense experiment export ${name} --out DIR`),
  );
}

if (chosen) {
  const results = await insist("GET", path`experiments/${chosen.name}`);
  const tab = ({ name, game }) => {
    const current = name === chosen.name ? "page" : null;
    return html("a", { href: path`?name=${name}`, "aria-current": current }, `${game}: ${name}`);
  };
  fill(
    byId("results"),
    listed.length > 1 && html("nav", { "aria-label": "Experiments" }, listed.map(tab)),
    aboutCard(chosen, results),
    armsCard(results),
    playersCards(results),
    results.comments.length > 0 && commentsCard(results),
  );
} else {
  fill(byId("results"), note("There is no experiment here. Run playsense serve --experiment FILE."));
}
