// playsense's models for browsers, workers and Node, under the MIT licence.
// This file only passes values to and from playsense-core.wasm, which is compiled from the Python
// library. playsense-core.d.ts describes each method.

export class PlaysenseError extends Error {
  name = "PlaysenseError";
}

const [NULL, FLAG, NUMBER, TEXT, LIST] = [0, 1, 2, 3, 4];
const HEADER_SIZE = 16;
const MOST_DEPTH = 30;
const LONE_SURROGATE = /\p{Surrogate}/u;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const finalizer = new FinalizationRegistry((handle) => core.playsense_free(handle));

let loading, core, bytes, fields;

export function load(source = new URL("./playsense-core.wasm", import.meta.url)) {
  loading ??= instantiate(source).catch((error) => {
    loading = undefined;
    throw new PlaysenseError(`Cannot load playsense-core.wasm: ${error.message}`, { cause: error });
  });
  return loading;
}

async function instantiate(source) {
  const loaded = await WebAssembly.instantiate(await read(await source));
  core = (loaded.instance ?? loaded).exports;
  core._initialize();
  return { Difficulty, Matcher, Taste, Content, Director, Opponent, PlaysenseError, memoryBytes };
}

async function read(source) {
  if (source instanceof URL && source.protocol === "file:" && globalThis.process?.versions?.node) {
    const files = "node:fs/promises"; // in a variable, so that bundlers for browsers leave it alone
    return (await import(/* @vite-ignore */ /* webpackIgnore: true */ files)).readFile(source);
  }
  if (typeof source === "string" || source instanceof URL) source = await fetch(source);
  if (source.ok === false) throw new Error(`${source.url} answered ${source.status}.`);
  return source.arrayBuffer ? source.arrayBuffer() : source;
}

export function memoryBytes() {
  return core.memory.buffer.byteLength;
}

// Passing values

function view() {
  // When WebAssembly's memory grows, its old buffer is emptied.
  if (!bytes?.length) {
    bytes = new Uint8Array(core.memory.buffer);
    fields = new DataView(core.memory.buffer);
  }
}

function failure() {
  const start = core.playsense_error() >>> 0;
  view();
  return new PlaysenseError(decoder.decode(bytes.subarray(start, bytes.indexOf(0, start))));
}

/** Returns where the text is, and its size. It lasts until the next one is written. */
function writeText(text) {
  const start = core.playsense_scratch(3 * text.length + 1) >>> 0;
  if (!start) throw failure();
  view();
  for (let at = 0; at < text.length; at++) {
    const letter = text.charCodeAt(at);
    if (letter > 127) {
      if (LONE_SURROGATE.test(text)) throw new PlaysenseError("A text holds half of a letter.");
      return [start, encoder.encodeInto(text, bytes.subarray(start)).written];
    }
    bytes[start + at] = letter; // for short names this is several times quicker than the encoder
  }
  return [start, text.length];
}

function isPlain(value) {
  return typeof value === "object" && value !== null && !(Symbol.iterator in value);
}

function put(handle, value, depth) {
  if (value == null) core.playsense_put_null(handle);
  else if (typeof value === "boolean") core.playsense_put_flag(handle, value);
  else if (typeof value === "number") core.playsense_put_number(handle, value);
  else if (typeof value === "string") core.playsense_put_text(handle, ...writeText(value));
  else if (value instanceof Model) core.playsense_put_object(handle, handleOf(value));
  else if (typeof value !== "object") throw new PlaysenseError(`A ${typeof value} is no use here.`);
  else if (depth > MOST_DEPTH) throw new PlaysenseError("A value is nested more than 30 deep.");
  else if (value instanceof Map || isPlain(value)) {
    core.playsense_open_map(handle);
    putEntries(handle, value instanceof Map ? value : Object.entries(value), depth + 1);
    core.playsense_close(handle);
  } else {
    core.playsense_open_list(handle);
    for (const item of value) put(handle, item, depth + 1);
    core.playsense_close(handle);
  }
}

function putEntries(handle, entries, depth) {
  for (const [key, value] of entries) {
    put(handle, key, depth);
    put(handle, value, depth);
  }
}

function valueAt(start) {
  const kind = fields.getInt32(start, true);
  const number = fields.getFloat64(start + 8, true);
  let at = start + HEADER_SIZE;
  if (kind === NULL) return null;
  if (kind === FLAG) return number !== 0;
  if (kind === NUMBER) return number;
  if (kind === TEXT) return decoder.decode(bytes.subarray(at, at + number));
  const next = () => {
    const item = at;
    at += fields.getInt32(item + 4, true);
    return valueAt(item);
  };
  const items = [];
  for (let count = number; count > 0; count--) items.push(kind === LIST ? next() : [next(), next()]);
  if (kind === LIST) return items;
  const map = Object.fromEntries(items);
  if (Object.keys(map).length < number) {
    throw new PlaysenseError('Nothing may be named "null", which here stands for no choice.');
  }
  return map;
}

function invoke(handle, kind, method, named, options = {}) {
  let names;
  try {
    if (!isPlain(options)) throw new PlaysenseError("Options go in an object, such as { seed: 1 }.");
    putEntries(handle, Object.entries(named), 0);
    putEntries(handle, Object.entries(options).filter(([, value]) => value != null), 0);
    [names] = writeText(`${kind}\0${method}\0`);
  } catch (error) {
    core.playsense_cancel(handle);
    throw error;
  }
  const answer = core.playsense_call(handle, names, names + kind.length + 1) >>> 0;
  if (!answer) throw failure();
  view();
  return valueAt(answer);
}

// Objects

let handleOf, call;

/** Passed to a class in place of its first argument, it names another way to make one. */
class Making {
  constructor(method, named, options) {
    Object.assign(this, { method, named, options });
  }
}

class Model {
  #kind;
  #handle;

  constructor(kind, first, named, options) {
    if (!core) throw new PlaysenseError("Wait for load() before you make a model.");
    const handle = core.playsense_object();
    if (!handle) throw failure();
    try {
      if (first instanceof Making) invoke(handle, kind, first.method, first.named, first.options);
      else invoke(handle, kind, "new", named, options);
    } catch (error) {
      core.playsense_free(handle);
      throw error;
    }
    this.#kind = kind;
    this.#handle = handle;
    finalizer.register(this, handle, this);
    Object.preventExtensions(this); // so that assigning what is no property is an error
  }

  static fromJSON(saved) {
    return new this(new Making("from_json", { state: parsed(saved) }));
  }

  toJSON() {
    return call(this, "to_json");
  }

  free() {
    finalizer.unregister(this);
    core.playsense_free(this.#handle);
    this.#handle = 0;
  }

  // Vue wraps an object in a proxy, which hides its private fields, unless it has a tag.
  get [Symbol.toStringTag]() { return "PlaysenseModel"; }

  [Symbol.dispose ?? Symbol.for("Symbol.dispose")]() {
    this.free();
  }

  static {
    handleOf = (model) => {
      if (!model.#handle) throw new PlaysenseError(`This ${model.#kind} has been freed.`);
      return model.#handle;
    };
    call = (model, method, named = {}, options) =>
      invoke(handleOf(model), model.#kind, method, named, options);
  }
}

function parsed(saved) {
  try {
    return typeof saved === "string" ? JSON.parse(saved.replace(/^\uFEFF/, "")) : saved;
  } catch (error) {
    throw new PlaysenseError(`The save is not whole JSON: ${error.message}`);
  }
}

/** An option of the same name comes later, and so replaces it. */
function anySeed() {
  return Math.floor(Math.random() * 2 ** 53);
}

/** Python takes `among` by place or by name, so both a list and `{ among }` will do. */
function asAmong(among) {
  return isPlain(among) ? among : { among };
}

function asRating({ elo, low, high }) {
  return { elo, low: low ?? -Infinity, high: high ?? Infinity };
}

function asReport({ rating, out_of_reach: outOfReach, ...rest }) {
  return { ...rest, rating: asRating(rating), outOfReach };
}

// The models

export class Difficulty extends Model {
  constructor(levels, options) {
    super("Difficulty", levels, { levels, seed: anySeed() }, options);
  }
  next() { return call(this, "next"); }
  record(level, result) { call(this, "record", { level, result }); }
  away(days) { call(this, "away", { days }); }
  chance(level) { return call(this, "chance", { level }); }
  rating() { return call(this, "rating"); }
  outOfReach() { return call(this, "out_of_reach"); }
  withLevels(levels, options) {
    return new Difficulty(new Making("with_levels", { difficulty: this, levels }, options));
  }
  get levels() { return call(this, "levels"); }
  get matches() { return call(this, "matches"); }
  get target() { return call(this, "target"); }
  set target(target) { call(this, "set_target", { target }); }
}

class Session extends Model {
  get rating() { return asRating(call(this, "rating")); }
  get outOfReach() { return call(this, "out_of_reach"); }
  get challenge() { return call(this, "challenge"); }
  set challenge(terms) { call(this, "set_challenge", {}, terms); }
}

export class Matcher extends Session {
  constructor(options) {
    super("Matcher", options, { seed: anySeed() }, options);
  }
  choose(scores, options) { return call(this, "choose", { scores }, options); }
  finish(result) { return asReport(call(this, "finish", { result })); }
  resign() { return asReport(call(this, "resign")); }
  leave() { return asReport(call(this, "leave")); }
}

export class Taste extends Model {
  constructor(kinds, options) {
    if (kinds?.constructor === Object && !options) [kinds, options] = [null, kinds];
    super("Taste", kinds, { kinds, seed: anySeed() }, options);
  }
  add(kinds) { call(this, "add", { kinds }); }
  probe(offered, options) { return call(this, "probe", { offered }, options); }
  observe(offered, chosen, options) { return call(this, "observe", { offered, chosen }, options); }
  observeMany(turns) { return call(this, "observe_many", { turns }); }
  estimate() { return call(this, "estimate"); }
  shares() { return call(this, "shares"); }
  predict(offered, options) { return call(this, "predict", { offered }, options); }
  recommend(among) { return call(this, "recommend", {}, asAmong(among)); }
  mix(count, among) { return call(this, "mix", { count }, asAmong(among)); }
  get kinds() { return call(this, "kinds"); }
  get turns() { return call(this, "turns"); }
  get shifts() { return call(this, "shifts"); }
  get suspicion() { return call(this, "suspicion"); }
}

export class Content extends Model {
  constructor(items, options) {
    // An item named "knobs" would have a list of tags, so this is no guess.
    if (isPlain(items?.knobs) || items?.knobs instanceof Map) [items, options] = [null, items];
    super("Content", items, { items }, options);
  }
  withItems(items, options) {
    return new Content(new Making("with_items", { content: this, items }, options));
  }
  withoutItems(items) { return new Content(new Making("without_items", { content: this, items })); }
  get items() { return call(this, "items"); }
  get knobs() { return call(this, "knobs"); }
}

export class Director extends Model {
  constructor(content, options) {
    super("Director", content, { content, seed: anySeed() }, options);
  }
  static fromJSON(saved, content) {
    return new this(new Making("from_json", { state: parsed(saved), content }));
  }
  toJSON(options) { return call(this, "to_json", {}, isPlain(options) ? options : {}); }
  withContent(content) {
    return new Director(new Making("with_content", { director: this, content }));
  }
  next(among) { return call(this, "next", {}, asAmong(among)); }
  offer(count, among) { return call(this, "offer", { count }, asAmong(among)); }
  observe(offered, chosen) { return call(this, "observe", { offered, chosen }); }
  record(item, result) { call(this, "record", { item, result }); }
  away(days) { call(this, "away", { days }); }
  chance(item) { return call(this, "chance", { item }); }
  predict(offered) { return call(this, "predict", { offered }); }
  likes() { return call(this, "likes"); }
  why(item) { return call(this, "why", { item }); }
  aimAt(target, rhythm) { call(this, "aim_at", { target, rhythm }); }
  get target() { return call(this, "target"); }
  set target(target) { call(this, "set_target", { target }); }
  get content() { return Content.fromJSON(call(this, "content")); }
  get rhythm() { return call(this, "rhythm"); }
  get repeat() { return call(this, "repeat"); }
  set repeat(repeat) { call(this, "set_repeat", { repeat }); }
  get attempts() { return call(this, "attempts"); }
  get picks() { return call(this, "picks"); }
}

const latestMatches = new WeakMap();

export class Opponent extends Session {
  constructor(options) {
    super("Opponent", options, { seed: anySeed() }, options);
  }
  newMatch(options) {
    call(this, "new_match", {}, options);
    return new Match(this);
  }
}

/** An opponent holds one match at a time, and this is a view of it. */
class Match {
  #opponent;

  constructor(opponent) {
    this.#opponent = opponent;
    latestMatches.set(opponent, this);
  }
  #call(method, named, options) {
    if (latestMatches.get(this.#opponent) === this) return call(this.#opponent, method, named, options);
    throw new PlaysenseError("A newer match has taken this one's place.");
  }
  get [Symbol.toStringTag]() { return "PlaysenseMatch"; }
  legalMoves() { return this.#call("legal_moves"); }
  play(move) { this.#call("play", { move }); }
  reply() { return this.#call("reply"); }
  resign() { this.#call("resign"); }
  leave() { this.#call("leave"); }
  report(options) { return asReport(this.#call("report", {}, options)); }
  get turn() { return this.#call("turn"); }
  get over() { return this.#call("over"); }
  get result() { return this.#call("result"); }
  get board() {
    const { player_side: playerSide, ...rest } = this.#call("board");
    return { ...rest, playerSide };
  }
}
