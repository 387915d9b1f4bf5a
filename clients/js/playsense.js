// @ts-check
// A client for `playsense serve`, for browsers and Node. See docs/clients.md.

/** @typedef {string | number} Level */
/** @typedef {string | Record<string, number>} Item An id, or the value of each knob. */
/** @typedef {{easiest: number, hardest: number, whole?: boolean}} Span */
/** @typedef {{fresh?: string[] | Record<string, number>, quest?: string}} Hints */
/** @typedef {{mean: number, low: number, high: number}} Liking */
/** @typedef {{turn: number, noticed: number, before: string, after: string}} Shift */
/** @typedef {{turns: number, estimate: Record<string, Liking>, shifts: Shift[]}} Taste */
/** An open end of the interval is null. @typedef {{elo: number, low: number | null, high: number | null}} Rating */
/** @typedef {{rating: Rating, summary: string, matches: number, left: number}} Standing */
/** @typedef {{game: string, player: string, token?: string}} Owner */
/** @typedef {{route: string, body?: string, keep?: boolean}} Question */
/** @typedef {Question & {owner: Owner, settle(answer: any): void}} Job */

/** @typedef {{difficulty: object | null, taste: object | null, matcher: object | null, director: object | null}} Saves */
/** As `localStorage` is. @typedef {{length: number, key(place: number): string | null, getItem(key: string): string | null, setItem(key: string, text: string): void, removeItem(key: string): void}} Storage */
/**
 * @typedef {object} OutboxOptions
 * @property {string} game
 * @property {string} player
 * @property {string} [url]
 * @property {string} [token]
 * @property {Storage} [storage] Without one, keep `toJSON()` in the game's save.
 * @property {number} [timeout] In seconds, for each request.
 * @property {(detail: string, event: any) => void} [onRefusal] Hears of each event that is dropped.
 */

const LOCAL = "http://127.0.0.1:8000";
const MOST_UNSENT = 1000;
const MOST_IN_OUTBOX = 10_000; // about 2 MB, which leaves the game room in localStorage
const BATCH_EVENTS = 100;
const BATCH_LETTERS = 300_000; // under 1 MB of UTF-8, which is a common limit of proxies
const FIRST_PAUSE = 0.25;
const LONGEST_PAUSE = 5;
const WORTH_RETRYING = [408, 429, 502, 503, 504];
const BAD_TOKEN = "The token holds a character that no token has. Copy it again.";

/** One player at a time, in one game. No call rejects, or takes longer than `timeout`. */
export class Playsense {
  /** The level to play next, once `setLevels` has been called. @type {Level} */
  level = 0;
  /** While this is false, calls return their fallbacks at once. */
  online = true;

  #base;
  #timeout;
  #onRefusal;
  /** Each event keeps the owner that it was made for. @type {Owner} */
  #owner;
  /** @type {Job[]} */
  #outbox = [];
  /** @type {Promise<void> | null} */
  #sending = null;

  /**
   * @param {object} options
   * @param {string} options.game
   * @param {string} options.player
   * @param {string} [options.url]
   * @param {string} [options.token]
   * @param {number} [options.timeout] In seconds.
   * @param {(detail: string) => void} [options.onRefusal] Hears of each event that is dropped.
   */
  constructor({ game, player, url = LOCAL, token, timeout = 2, onRefusal }) {
    this.#owner = checked({ game, player, token });
    this.#base = gamesAt(url);
    this.#timeout = timeout;
    this.#onRefusal = onRefusal ?? warn;
  }

  get game() {
    return this.#owner.game;
  }

  set game(game) {
    if (game !== this.game) this.#owner = checked({ ...this.#owner, game });
  }

  get player() {
    return this.#owner.player;
  }

  set player(player) {
    if (player !== this.player) this.#owner = checked({ ...this.#owner, player });
  }

  get token() {
    return this.#owner.token;
  }

  set token(token) {
    this.#owner = { ...this.#owner, token };
  }

  /**
   * Name the levels, from easy to hard, and get the one to play. Falls back to the easiest.
   * @param {string[] | Span} levels
   * @param {number} [target] The share of matches that the player should win.
   */
  async setLevels(levels, target = 0.5) {
    this.level = Array.isArray(levels) ? levels[0] : levels.easiest;
    return (await this.send("difficulty", { levels, target }))?.next ?? this.level;
  }

  /**
   * Record the player's result, and get the next level. Falls back to the present one.
   * @param {Level} level
   * @param {number} result From 0 to 1.
   */
  async record(level, result) {
    return (await this.send("results", { level, result }))?.next ?? this.level;
  }

  /**
   * End a match of scored moves as the player's loss.
   * @param {string} [match] If given, it must be the match under way.
   * @returns {Promise<Standing | null>}
   */
  resign(match) {
    return this.send("resign", { match });
  }

  /**
   * End a match of scored moves that the player has left. It counts for what it showed.
   * @param {string} [match] If given, it must be the match under way.
   * @returns {Promise<Standing | null>}
   */
  leave(match) {
    return this.send("leave", { match });
  }

  /** @returns {Promise<Standing | null>} */
  rating() {
    return this.read("rating");
  }

  /**
   * Get a kind worth adding to this offer, or null.
   * @param {string[]} offered
   * @param {Hints & {kinds?: string[]}} [hints] `kinds` are all those that the game has.
   * @returns {Promise<string | null>}
   */
  async probe(offered, hints) {
    return (await this.send("probes", { offered, ...hints }, { keep: false }))?.kind ?? null;
  }

  /**
   * Record what was on offer and what was taken. Get the shift of taste that it revealed, or null.
   * @param {string[]} offered
   * @param {string | null} chosen
   * @param {Hints & {forced?: boolean}} [hints]
   * @returns {Promise<Shift | null>}
   */
  async observe(offered, chosen, hints) {
    return (await this.send("choices", { offered, chosen, ...hints }))?.shift ?? null;
  }

  /**
   * Get the best liked of these kinds. Falls back to any one of them.
   * @param {string[]} among
   * @returns {Promise<string>}
   */
  async recommend(among) {
    const query = new URLSearchParams(among.map((kind) => ["among", kind]));
    const answer = await this.read(`recommendation?${query}`);
    return answer?.kind ?? among[Math.floor(Math.random() * among.length)];
  }

  /**
   * Get the item of the game's content to play next, or null if every one is done.
   * Falls back to the first of `among`, or null.
   * @param {string[]} [among]
   * @returns {Promise<Item | null>}
   */
  async next(among = []) {
    return (await this.offer(1, among))[0] ?? null;
  }

  /**
   * Get so many items for the player to pick from. Falls back to the first of `among`.
   * @param {number} count
   * @param {string[]} [among]
   * @returns {Promise<Item[]>}
   */
  async offer(count, among = []) {
    const query = new URLSearchParams([["count", `${count}`], ...among.map((it) => ["among", it])]);
    return (await this.read(`offer?${query}`))?.items ?? among.slice(0, count);
  }

  /**
   * Record which items were on offer and what was taken: one, several or null.
   * @param {Item[]} offered
   * @param {Item | Item[] | null} chosen
   */
  async pick(offered, chosen) {
    await this.send("picks", { offered, chosen });
  }

  /**
   * Record how the player did on an item, from 0 to 1.
   * @param {Item} item
   * @param {number} result
   */
  async attempt(item, result) {
    await this.send("attempts", { item, result });
  }

  /** @returns {Promise<Taste | null>} */
  taste() {
    return this.read("taste");
  }

  /**
   * Post an event to any of the player's routes, and get the answer or null.
   * @param {string} route
   * @param {object} fields
   * @param {{keep?: boolean}} [options] Whether to deliver it even after the caller has moved on.
   */
  send(route, fields, { keep = true } = {}) {
    return this.#ask({ route, body: JSON.stringify({ event_id: newId(), ...fields }), keep });
  }

  /**
   * Get any of the player's routes, or null.
   * @param {string} route
   */
  read(route) {
    return this.#ask({ route });
  }

  /** How many events are still to be delivered. */
  get unsent() {
    return this.#outbox.filter((job) => job.keep).length;
  }

  /** Wait up to so many seconds for every event to be delivered, and say whether they were. */
  async flush(seconds = 10) {
    if (this.unsent) await within(seconds, this.#sending);
    return !this.unsent;
  }

  /**
   * @param {Question} request
   * @returns {Promise<any>}
   */
  async #ask(request) {
    if (!this.online && !request.keep) return null;
    if (this.#outbox.length >= MOST_UNSENT) {
      this.#onRefusal(`${MOST_UNSENT} events are waiting, so this one is dropped.`);
      return null;
    }
    /** @type {Job} */
    const job = { ...request, owner: this.#owner, settle() {} };
    const answered = new Promise((resolve) => (job.settle = resolve));
    this.#outbox.push(job);
    this.#sending ??= this.#sendAll();
    const answer = this.online ? await within(this.#timeout, answered) : null;
    if (!job.keep) this.#forget(job);
    return answer;
  }

  /** One request at a time, so that the service sees events in the order they happened. */
  async #sendAll() {
    let pause = FIRST_PAUSE;
    while (this.#outbox.length || !this.online) {
      // With nothing to send, ask for a rating only to see whether the service is back.
      const idle = !this.#outbox.length;
      const job = this.#outbox[0] ?? { route: "rating", owner: this.#owner, settle() {} };
      const reply = await request(this.#base, job, this.#timeout);
      this.online = reply !== null;
      if (reply) {
        if (!idle) this.#accept(job, reply);
        pause = FIRST_PAUSE;
      } else {
        await sleepInBackground(pause);
        pause = Math.min(2 * pause, LONGEST_PAUSE);
      }
    }
    this.#sending = null;
  }

  /**
   * @param {Job} job
   * @param {{answer: any, refusal: string}} reply
   */
  #accept(job, { answer, refusal }) {
    this.#forget(job);
    const current = job.owner.game === this.game && job.owner.player === this.player;
    if (current) this.level = answer?.next ?? this.level;
    // In a task of its own, so that a handler that throws cannot stop the sending.
    if (refusal) queueMicrotask(() => this.#onRefusal(refusal));
    job.settle(answer);
  }

  /** @param {Job} job */
  #forget(job) {
    this.#outbox = this.#outbox.filter((other) => other !== job);
  }
}

/** Keeps one player's events, for a game that runs the models itself, until the service has them. */
export class Outbox {
  /** Why events are still waiting, after a `send` that gave false. */
  problem = "";
  /** @type {string | undefined} */
  token;

  #owner;
  #base;
  #timeout;
  #onRefusal;
  #storage;
  /** Each event has a key of its own, so that two tabs never write over each other. */
  #prefix;
  /** The events that no storage has taken. @type {Map<string, string>} */
  #memory = new Map();
  /** The time in the latest key, in microseconds. It never goes back, though the clock may. */
  #latest;
  /** As last counted. Counting for every event would be slow. */
  #count = 0;
  /** @type {Promise<boolean> | null} */
  #sending = null;

  /** @param {OutboxOptions} options */
  constructor({ game, player, url = LOCAL, token, storage, timeout = 30, onRefusal }) {
    this.#owner = checked({ game, player });
    this.token = token;
    this.#base = gamesAt(url);
    this.#timeout = timeout;
    this.#onRefusal = onRefusal ?? warn;
    this.#storage = storage;
    this.#prefix = `playsense/${game}/${player}/`;
    this.#latest = parseInt(this.#keys().pop()?.slice(this.#prefix.length) ?? "") || 0;
  }

  /**
   * Go on from what `toJSON` gave. An old save is safe: what was sent since still counts once.
   * @param {any} saved
   * @param {OutboxOptions} options
   */
  static fromJSON(saved, options) {
    const { format, game, player, events } = (typeof saved === "string" ? JSON.parse(saved) : saved) ?? {};
    if (format !== "playsense.outbox" || !Array.isArray(events)) {
      throw new TypeError("This is not a saved Outbox.");
    }
    if (game !== options.game || player !== options.player) {
      throw new TypeError(`This Outbox was saved for ${player} in ${game}.`);
    }
    const outbox = new Outbox(options);
    const held = new Set(outbox.toJSON().events.map((event) => event?.event_id));
    for (const event of events) if (!held.has(event?.event_id)) outbox.#keep(event);
    return outbox;
  }

  toJSON() {
    const events = this.#texts(this.#keys()).map(parsedOrText);
    return { format: "playsense.outbox", version: 1, ...this.#owner, events };
  }

  /**
   * Keep an event, with a new id. This does not use the network.
   * @param {string} type Such as "result" or "choice".
   * @param {object} fields Those that its route takes.
   */
  add(type, fields) {
    this.#keep({ event_id: newId(), ...fields, type });
  }

  /** How many events are still to be delivered. */
  get unsent() {
    return this.#keys().length;
  }

  /** Deliver the events, and say whether none is left. It never rejects, nor tries again by itself. */
  send() {
    return (this.#sending ??= this.#sendAll().finally(() => (this.#sending = null)));
  }

  /**
   * Deliver the events, and get the service's models for `fromJSON`.
   * It is null if that fails, or if they would lack an event that was added meanwhile.
   * @returns {Promise<Saves | null>}
   */
  async saves() {
    const latest = this.#latest;
    const saves = (await this.send()) ? await this.#ask("saves") : null;
    return latest === this.#latest ? saves : null;
  }

  /** @param {any} event */
  #keep(event) {
    const text = JSON.stringify(event);
    if (text.length > BATCH_LETTERS) return this.#drop("This event is too large to send.", event);
    if (this.#count >= MOST_IN_OUTBOX && this.unsent >= MOST_IN_OUTBOX) {
      return this.#drop(`${MOST_IN_OUTBOX} events are waiting, so this one is dropped.`, event);
    }
    this.#latest = Math.max(this.#latest + 1, 1000 * Date.now());
    const key = `${this.#prefix}${String(this.#latest).padStart(17, "0")}/${newId()}`;
    this.#count++;
    try {
      if (this.#storage) return this.#storage.setItem(key, text);
    } catch (error) {
      if (!this.#memory.size) warn(`The storage took no more, so events wait in memory: ${error}`);
    }
    this.#memory.set(key, text);
  }

  async #sendAll() {
    for (let keys; (keys = this.#keys().slice(0, BATCH_EVENTS)).length; ) {
      while (keys.length > 1 && this.#texts(keys).join().length > BATCH_LETTERS) keys.length >>= 1;
      const events = this.#texts(keys).map(parsedOrText);
      const answer = await this.#ask("events", JSON.stringify({ events }));
      if (answer?.answers?.length !== events.length || !Array.isArray(answer.refused)) {
        this.problem ||= "The answer was not the service's.";
        return false;
      }
      for (const key of keys) if (!this.#memory.delete(key)) this.#storage?.removeItem(key);
      for (const { place, status, detail } of answer.refused) {
        this.#drop(`${events[place]?.type ?? "event"}: ${status} ${detail}`, events[place]);
      }
    }
    this.problem = "";
    return true;
  }

  /**
   * @param {string} route
   * @param {string} [body]
   */
  async #ask(route, body) {
    const owner = { ...this.#owner, token: this.token };
    const reply = await request(this.#base, { route, body, owner }, this.#timeout);
    this.problem = reply?.refusal ?? "The service is busy or out of reach.";
    return reply?.answer ?? null;
  }

  /** The oldest first. */
  #keys() {
    const keys = [...this.#memory.keys()];
    for (let place = 0; place < (this.#storage?.length ?? 0); place++) {
      const key = this.#storage?.key(place);
      if (key?.startsWith(this.#prefix)) keys.push(key);
    }
    this.#count = keys.length;
    return keys.sort();
  }

  /** Another tab may have sent some by now. @param {string[]} keys */
  #texts(keys) {
    return keys.flatMap((key) => this.#memory.get(key) ?? this.#storage?.getItem(key) ?? []);
  }

  /**
   * @param {string} detail
   * @param {any} event
   */
  #drop(detail, event) {
    queueMicrotask(() => this.#onRefusal(detail, event));
  }
}

/** A damaged event goes as text, and the service refuses it like any bad one. @param {string} text */
function parsedOrText(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/**
 * Ask one of a player's routes. Null means that it is worth asking again.
 * @param {URL} base
 * @param {Question & {owner: Owner}} question
 * @param {number} timeout
 */
async function request(base, { route, body, owner }, timeout) {
  const token = String(owner.token ?? "").trim();
  // fetch would throw for such a token, just as it does when the service is down.
  if (/[^ -~]/.test(token)) return { answer: null, refusal: `${route}: ${BAD_TOKEN}` };
  try {
    const [game, player] = [owner.game, owner.player].map(encodeURIComponent);
    const response = await fetch(new URL(`${game}/players/${player}/${route}`, base), {
      method: body ? "POST" : "GET",
      headers: {
        "Content-Type": "application/json",
        ...(token ? { Authorization: `Bearer ${token}` } : {}),
      },
      body,
      signal: AbortSignal.timeout(Math.ceil(1000 * timeout)),
    });
    const text = await response.text();
    if (WORTH_RETRYING.includes(response.status)) return null;
    if (response.ok) return { answer: JSON.parse(text), refusal: "" };
    return { answer: null, refusal: `${route}: ${response.status} ${text}` };
  } catch {
    return null; // no connection, no answer in time, or not the service's answer
  }
}

/** @param {string} url */
function gamesAt(url) {
  return new URL("v1/games/", url.replace(/\/*$/, "/"));
}

/** randomUUID is missing from pages that are served over plain HTTP. */
function newId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {string} detail */
function warn(detail) {
  console.warn(`playsense: ${detail}`);
}

/** @param {Owner} owner */
function checked(owner) {
  const valid = (/** @type {unknown} */ id) =>
    typeof id === "string" && /^(?!\.\.?$)[^/\p{Surrogate}]+$/u.test(id);
  if (valid(owner.game) && valid(owner.player)) return owner;
  throw new TypeError("The game and the player must each be a string with no slash.");
}

/**
 * The promise's value, or null if that takes too long.
 * @param {number} seconds
 * @param {Promise<unknown> | null} promise
 */
function within(seconds, promise) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, 1000 * seconds, null);
    Promise.resolve(promise).then(resolve).finally(() => clearTimeout(timer));
  });
}

/**
 * A pause that does not keep Node from exiting.
 * @param {number} seconds
 */
function sleepInBackground(seconds) {
  return new Promise((resolve) => {
    const timer = /** @type {any} */ (setTimeout(resolve, 1000 * seconds));
    timer.unref?.();
  });
}
