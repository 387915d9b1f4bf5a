// The class on show. Every part of the page draws itself from it.

import { call, path } from "../shared/session.js";

export const state = { overview: null, games: [], tokens: false };

const listeners = [];
let latest = 0;

export const onShow = (listener) => listeners.push(listener);

export const address = (rest = "") => path`classes/${state.overview.id}` + rest;

export const gameOf = (id) => state.games.find((it) => it.id === id);

export const groupNames = () => state.overview.groups.map((it) => it.group).filter(Boolean);

export function show(overview) {
  const another = overview?.id !== state.overview?.id;
  latest += 1;
  state.overview = overview;
  if (overview) for (const listener of listeners) listener(overview, another);
}

/** An answer that something newer has overtaken is dropped. */
export async function load(id = state.overview.id) {
  const turn = (latest += 1);
  const overview = await call("GET", path`classes/${id}`);
  if (turn === latest) show(overview);
}

/** Make a change that is answered with the class, and show that unless another is open by then. */
export async function change(rest, body) {
  const overview = await call("POST", address(rest), body);
  if (overview.id === state.overview?.id) show(overview);
}
