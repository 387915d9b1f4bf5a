/// <reference lib="esnext.disposable" />

/**
 * Loads the WebAssembly once. By default it is found beside this module. A bundler or a host that
 * moves it can pass its address, a response, its bytes or a compiled module.
 */
export function load(source?: Source | Promise<Source>): Promise<Playsense>;

type Source = string | URL | Response | BufferSource | WebAssembly.Module;

export interface Playsense {
  Difficulty: typeof Difficulty;
  Matcher: typeof Matcher;
  Taste: typeof Taste;
  Content: typeof Content;
  Director: typeof Director;
  Opponent: typeof Opponent;
  PlaysenseError: typeof PlaysenseError;
  memoryBytes: typeof memoryBytes;
}

/** A bad argument or a damaged save. The model is left as it was. */
export class PlaysenseError extends Error {}

/** The size of WebAssembly's memory, which never shrinks. */
export function memoryBytes(): number;

/** The JSON that Python, JavaScript, C# and C all read and write. */
export type Save = { [key: string]: unknown };
/** From 0 for the player's loss to 1 for a win. */
export type Result = number | boolean;
export type Reach = "too strong" | "too weak" | null;

interface Seeded {
  /** A whole number from 0. The same seed gives the same choices in every language. */
  seed?: number;
}

declare class Model {
  /** `JSON.stringify` calls this. */
  toJSON(): Save;
  /** Releases the memory now, rather than when the garbage collector gets to it. */
  free(): void;
  [Symbol.dispose](): void;
}

interface RangeOptions {
  /** Whether a range such as `[0, 1]` gives fractions. It does so anyway if an end is not whole. */
  real?: boolean;
}

/** Numbers may be the ends of a range, so `[1, 20]` must not have the type `1 | 20`. */
type AnyOf<Level> = Level extends number ? number : Level;

/** Picks a player's next level, so that they win about as often as you want. */
export class Difficulty<Level extends string | number = string | number> extends Model {
  /** `levels` run from easy to hard. Two numbers are the ends of a range. */
  constructor(levels: readonly Level[], options?: Seeded & RangeOptions & { target?: number });
  static fromJSON<Level extends string | number = string | number>(saved: Save | string): Difficulty<Level>;
  /** It gives the same answer until a result is recorded. */
  next(): AnyOf<Level>;
  record(level: AnyOf<Level>, result: Result): void;
  /** Call it when a player comes back. The next few levels are then easier. */
  away(days: number): void;
  /** The expected result. */
  chance(level: AnyOf<Level>): number;
  /** The level that the player would beat half the time, with a 90% interval. */
  rating(): { level: number; low: number; high: number };
  outOfReach(): Reach;
  /** The same player, on a new list of levels. */
  withLevels<Next extends string | number>(levels: readonly Next[], options?: RangeOptions): Difficulty<Next>;
  get levels(): AnyOf<Level>[];
  get matches(): number;
  /** The mean result to aim for, 0.5 by default. */
  target: number;
}

export interface Challenge {
  /** The player's mean result to aim for, 0.5 by default. */
  target: number;
  /** The least strength, from -1 (the worst move) to 1 (the best). */
  floor: number;
  ceiling: number;
  /** A fixed strength, in place of adapting. */
  strength: number | null;
}

/** In Elo, with a 90% interval. An end is infinite while the player is out of reach. */
export interface Rating {
  elo: number;
  low: number;
  high: number;
}

export interface Report {
  /** It is null if the player left a match that was undecided. */
  result: number | null;
  rating: Rating;
  /** The mean value of the opponent's moves, which is its effort. */
  hva: number;
  /** Whether the rating is on the scale of a calibration. */
  calibrated: boolean;
  left: boolean;
  outOfReach: Reach;
  /** What the match showed. The service counts it when it is sent in a `match` event. */
  evidence: Record<string, unknown>;
}

interface SessionOptions extends Seeded, Partial<Challenge> {
  /** The parsed JSON of a calibration that Python saved. */
  calibration?: Save;
}

declare class Session extends Model {
  get rating(): Rating;
  get outOfReach(): Reach;
  get challenge(): Challenge;
  /** Replaces all four terms, from the next match on. */
  set challenge(terms: Partial<Challenge>);
}

export interface ChooseOptions<Move> {
  /** The AI's present lead, if the game has a running score. */
  lead?: number;
  /** How far the match has gone, from 0 to 1. */
  progress?: number;
  /** A move that wins at once, which is then always taken. */
  winning?: Move;
}

/** Picks among the moves that your own AI has scored, for an even match. */
export class Matcher extends Session {
  constructor(options?: SessionOptions);
  static fromJSON(saved: Save | string): Matcher;
  /** A score is the lead that the AI expects after the move, from -1 to 1. */
  choose<Move extends string | number>(scores: ReadonlyMap<Move, number>, options?: ChooseOptions<Move>): Move;
  choose<Move extends string, Winning extends Move = Move>(scores: Readonly<Record<Move, number>>, options?: ChooseOptions<Winning>): Move;
  finish(result: Result): Report;
  /** Ends the match as the player's loss. */
  resign(): Report;
  /** Call it when the player has simply gone. */
  leave(): Report;
}

export interface OfferOptions {
  /** The offered kinds that are new to the player, or how new each is, from 0 to 1. */
  fresh?: Iterable<string> | Record<string, number>;
  /** The kind that the quest asks for. */
  quest?: string | null;
}

/** A change of the player's favourite, which began on `turn`. */
export interface Shift {
  turn: number;
  noticed: number;
  before: string;
  after: string;
}

export interface TasteOptions extends Seeded {
  /** The most probes in any 100 turns, 60 by default. */
  budget?: number;
  /** The share of turns that may be probed once the taste is known, 0.1 by default. */
  watch?: number;
  /** The turns without a probe after each one. */
  cooldown?: number;
  /** The kinds that may be probes; all by default. */
  allowed?: Iterable<string>;
}

type Among<Item> = Iterable<Item> | { among?: Iterable<Item> };
/** The chance of each pick. The chance of no pick is under the key `null`. */
export type Chances = Record<string, number>;

/** Learns how much a player likes each kind of thing, from what they pick among what is offered. */
export class Taste extends Model {
  constructor(kinds?: Iterable<string>, options?: TasteOptions);
  constructor(options: TasteOptions);
  static fromJSON(saved: Save | string): Taste;
  add(kinds: Iterable<string>): void;
  /** A kind that is worth adding to the offer, to learn more. */
  probe(offered: Iterable<string>, options?: OfferOptions): string | null;
  observe(offered: Iterable<string>, chosen: string | null, options?: OfferOptions & { forced?: boolean }): Shift | null;
  observeMany(turns: Iterable<readonly [offered: Iterable<string>, chosen: string | null]>): Shift[];
  /** Each kind's share, with a 90% interval. */
  estimate(): Record<string, { mean: number; low: number; high: number }>;
  /** How often the player would want each kind if all were on offer. */
  shares(): Record<string, number>;
  predict(offered: Iterable<string>, options?: OfferOptions): Chances;
  recommend(among?: Among<string>): string;
  /** Fills several places in proportion to the shares. */
  mix(count: number, among?: Among<string>): string[];
  get kinds(): string[];
  get turns(): number;
  get shifts(): Shift[];
  /** The probability of a shift that has not yet been announced. */
  get suspicion(): number;
}

/** Each item's tags, or only the items' ids. */
export type Items = Record<string, readonly string[]> | ReadonlyMap<string, readonly string[]> | readonly string[];
/** A value for each knob. */
export type Settings = Record<string, number>;

export interface ItemOptions {
  /** Rough guesses, on any scale, for any of the items. */
  difficulties?: Record<string, number>;
}

export interface KnobOptions {
  /** Each knob's easy end and hard end. */
  knobs: Record<string, readonly [easy: number, hard: number]>;
  /** The knobs that take fractions although both of their ends are whole. */
  real?: readonly string[];
}

/** What a game has to offer. All of its players share one, and it never changes. */
export class Content<Item extends string | Settings = string> extends Model {
  constructor(items: Items, options?: ItemOptions);
  /** In TypeScript, write `new Content<Settings>({ knobs })`. */
  constructor(options: KnobOptions);
  /** It also reads what `playsense fit` wrote. */
  static fromJSON<Item extends string | Settings = string>(saved: Save | string): Content<Item>;
  withItems(items: Items, options?: ItemOptions): Content;
  withoutItems(items: Iterable<string>): Content;
  get items(): Record<string, string[]>;
  get knobs(): Record<string, [easy: number, hard: number]>;
}

export interface DirectorOptions extends Seeded {
  /** The mean result to aim for, 0.7 by default. */
  target?: number;
  /** A cycle of changes to the target. */
  rhythm?: readonly number[];
  /** Whether an item that the player has passed may return. */
  repeat?: boolean;
}

/** Picks what a player gets next: something they like, among what they can just about do. */
export class Director<Item extends string | Settings = string> extends Model {
  constructor(content: Content<Item>, options?: DirectorOptions);
  /** With a `content`, the player moves to it, even if it has been changed or fitted since. */
  static fromJSON<Item extends string | Settings = string>(saved: Save | string, content?: Content<Item>): Director<Item>;
  /** With `content: false` the save is small, and needs a content to load. */
  toJSON(options?: { content?: boolean }): Save;
  withContent(content: Content<Item>): Director<Item>;
  /** It is null when every item is done. */
  next(among?: Among<Item>): Item | null;
  offer(count: number, among?: Among<Item>): Item[];
  /** Returns a shift when the favourite tag has changed. */
  observe(offered: Iterable<Item>, chosen: Item | readonly Item[] | null): Omit<Shift, "turn"> | null;
  record(item: Item, result: Result): void;
  away(days: number): void;
  /** The expected result. */
  chance(item: Item): number;
  /** With knobs, the keys are places in the offer. */
  predict(offered: Iterable<Item>): Chances;
  /** How much the player likes each tag. */
  likes(): Record<string, number>;
  /** A sentence in English. */
  why(item: Item): string;
  aimAt(target: number, rhythm?: readonly number[]): void;
  target: number;
  repeat: boolean;
  /** Each read makes a copy. */
  get content(): Content<Item>;
  get rhythm(): number[];
  get attempts(): number;
  get picks(): number;
}

/** An even opponent for the game that was named with `--game`. It remembers one player. */
export class Opponent extends Session {
  /** `simulations` fixes how long it searches for each move. */
  constructor(options?: SessionOptions & { simulations?: number });
  /** A save does not hold the match under way. */
  static fromJSON(saved: Save | string): Opponent;
  /** Any unfinished match is left, and can no longer be used. */
  newMatch(options?: { first?: Side }): Match;
}

export type Side = "player" | "opponent";

/** One of the player's moves, beside a better one. */
export interface Mistake {
  turn: number;
  move: number;
  better: number;
  cost: number;
  why: string;
  practice: string;
}

export interface Match {
  legalMoves(): number[];
  /** Plays the player's move. */
  play(move: number): void;
  /** Chooses and plays the opponent's move. */
  reply(): number;
  resign(): void;
  leave(): void;
  /** Once the match is over. Without `review`, `costliest` is empty. */
  report(options?: { review?: boolean }): Report & { costliest: Mistake[] };
  get turn(): Side | null;
  get over(): boolean;
  get result(): number | null;
  /**
   * The rules' own state, and every move so far. Numbers past 2 ** 53 are rounded in `state`, and
   * exact in `bytes`, which is base 64 of little-endian 64-bit integers.
   */
  get board(): { state: number[]; bytes: string; moves: number[]; playerSide: 0 | 1 };
}
