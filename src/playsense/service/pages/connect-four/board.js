// Draws Connect Four's positions. The server says what is legal and who has won.

import { html } from "../shared/dom.js";

const ROWS = 6;
export const COLUMNS = [0, 1, 2, 3, 4, 5, 6];

/** From the bottom, the turns on which a column's discs were played. */
export const stack = (moves, column) => [...moves.keys()].filter((turn) => moves[turn] === column);

export const owner = (turn, side) => (turn % 2 === side ? "yours" : "theirs");

/** A column's holes, from the top. The last disc played is given the class `last`. */
export function holes({ moves, player_side, winning_line = [] }, column, last) {
  const turns = stack(moves, column);
  return Array.from({ length: ROWS }, (_, fromTop) => {
    const row = ROWS - 1 - fromTop;
    const wins = winning_line.some(([r, c]) => r === row && c === column);
    const styles = [turns[row] === moves.length - 1 && last, wins && "winning"].filter(Boolean);
    const style = ["disc", owner(turns[row], player_side), ...styles].join(" ");
    return html("span", { class: "hole" }, row < turns.length && html("i", { class: style }));
  });
}

export function picture(position, better) {
  const columns = COLUMNS.map((it) =>
    html(
      "div",
      { class: it === better ? "column better" : "column" },
      holes(position, it, "marked"),
    ),
  );
  return html("div", { class: "board", "aria-hidden": true }, columns);
}

/** For `showReport`. */
export const reportView = {
  lead: { title: "Who was winning", caption: "discs played", least: 1 },
  timeOf: (turn) => turn,
  unit: "value",
  moment: ({ turn, move, better }, { course: { moves, player_side } }) => ({
    picture: picture({ moves: moves.slice(0, turn + 1), player_side }, better),
    title: `Your move ${Math.floor(turn / 2) + 1}: column ${move + 1}`,
    better: `Column ${better + 1} was better.`,
  }),
};
