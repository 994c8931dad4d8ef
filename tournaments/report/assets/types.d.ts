// The data that the referee hands to the page. Its Rust side is in `../src/`.

/** 0 for the first player, and 1 for the second. */
type Side = 0 | 1;

/** A game file's text for a cell, or null for a place that has none. */
type Cell = string | null;

/** The side, the kind, the move or words, wall and CPU microseconds, the squares that changed, the marks, and new texts. */
type Step = [Side, number, (number | string)[] | string, number, number, number[], number[], [number, Cell][]?];

/** The board before the first move. A game with no board has no rows. */
interface Start {
  rows: number;
  columns: number;
  pieces: number[];
  /** Only a game file has texts and hints. */
  cells: Cell[];
  drawing: {
    grid: "squares" | "checkered" | "hex" | "lines" | "pits";
    pieces: { text: string; owner: "first" | "second"; label: string }[];
    row_labels: string[];
    column_labels: string[];
    colours: string[];
  } | null;
}

type Outcome = "1-0" | "0-1" | "1/2-1/2" | "0-0";

interface Player {
  name: string;
  private?: { facts: string; view?: string; log: { text: string; whole?: string } | null; silence?: string };
}

interface Game {
  id: string;
  stage: number;
  place: string;
  number: number;
  players: [Player, Player];
  result: Outcome | null;
  reason: string | null;
  explanation: string;
  notes: string[];
  isSetAside: boolean;
  earlier: { result: Outcome; reason: string; sentence: string }[];
  steps: Step[];
  toMove?: Side;
  analysis?: Analysis;
}

interface Analysis {
  /** For the start and after each move: the first player's lead, from -100 to 100, and whether it is proven. */
  values: ([number, boolean] | null)[];
  statements: Statement[];
}

interface Statement {
  title: string;
  certainty: "proven" | "partly proven" | "estimated";
  text: string;
  isTurningPoint: boolean;
  /** A game that was lost from the start has no move to name. */
  number: number | null;
  better: (number | string)[] | null;
  /** The better move and what follows it, and the win that the move played allowed. */
  instead: Step[];
  allowed: Step[];
}

interface Habit {
  title: string;
  sentence: string;
  instances: { id: string; move: number }[];
}

/** In microseconds. */
interface Times {
  moves: number;
  total: number;
  longest: number;
}

interface Finding {
  title: string;
  games: number;
  hint: string;
  examples: { id: string; sentence: string }[];
}

interface GameRow {
  id: string;
  stage: number;
  place: string;
  opponent: string;
  side: Side;
  outcome: "won" | "drew" | "lost" | "waiting" | "to play";
  reason: string | null;
  fault: string | null;
  times: Times;
}

interface StageRecord {
  title: string;
  place: string;
  score: string;
  wins: number;
  draws: number;
  losses: number;
  byes: number;
}

interface EnginePage {
  name: string;
  baseline: boolean;
  rank: string;
  engines: number;
  stages: StageRecord[];
  total: StageRecord | null;
  byeNote: string | null;
  rating: { elo: number; low: number; high: number } | null;
  faults: Finding[];
  resignations: Finding | null;
  remarks: Finding[];
  habits: Habit[];
  games: GameRow[];
  byMove: Times[];
}

/** What only a student's own file holds. */
interface Appeal {
  grade: { points: number; outOf: number; provisional: boolean; explanation: string } | null;
  rulings: { id: string; sentence: string }[];
  staff: { alias: string; name: string | null }[];
}

interface Bundle {
  engines: EnginePage[];
  games: Game[];
}

interface Listing {
  name: string;
  rank: string;
  medal: number | null;
  reached: string | null;
  leadsGroup: boolean;
  points: string;
  file: string;
}

interface Contents {
  start: Start;
  clocks: { move_ms?: number; average_ms?: number; total_ms?: number; increment_ms?: number };
  source:
    | { kind: "folder"; folder: string; prefixes: string[] }
    | { kind: "server"; revision: { number: number; isLast: boolean }; public: boolean }
    | { kind: "arena"; script: string }
    | ({ kind: "bundle"; appeal: Appeal } & Bundle);
  stage: string;
  isComplete: boolean;
  engines: Listing[];
  featured: Game[];
  knockouts: Knockout[];
}

interface Knockout {
  stage: number;
  isLatest: boolean;
  regularGames: number;
  rounds: { name: string; matches: BracketMatch[] }[];
  champion: string | null;
}

interface BracketMatch {
  /** The upper and the lower. */
  lines: ({ seed: number; name: string } | null)[];
  isBye: boolean;
  /** Each with the lines' points after it. */
  games: { id: string; score: string[] }[];
  winner: string | null;
  note: string | null;
}

/** `height` matches of round `first` from match `top` down, and those that they lead to in `columns` rounds. */
interface BracketPart {
  /** A whole round has none. */
  title?: string;
  first: number;
  columns: number;
  top: number;
  height: number;
}

/** A point in the presentation of a knockout. The numbers are indices. */
type Scene = { round: number; part: BracketPart; match: number } & (
  | { kind: "pairings" | "result" }
  | { kind: "game"; game: number }
);

/** A scene on the screen. */
interface Slide {
  elements: Element[];
  lastStep: number;
  draw: (step: number, isNext: boolean) => void;
}

type Mark = "winning" | "captured" | "from" | "last" | "illegal" | "changed";

/** The board and the clocks at one point of a game. */
interface Frame {
  /** Row by row from the bottom left: 0 for an empty square, or else the side plus 1. */
  pieces: number[];
  cells: Cell[];
  /** What stood there before the last move. */
  before: number[];
  marks: { square: number; mark: Mark }[];
  /** The row and column of each square off the board that an illegal move named. */
  strays: number[][];
  /** The last few moves. */
  latest: Turn[];
  clocks: [Clock, Clock];
  /** The start has none. */
  turn?: Turn;
}

interface Clock extends Times {
  last: number | null;
  lastIsMove: boolean;
  isUnanswered: boolean;
}

interface Turn {
  side: Side;
  kind: "legal" | "illegal" | "opening" | "no move" | "after the end" | "correct";
  /** Only moves have one. */
  number?: number;
  said: string;
  us: number;
  cpuUs: number;
}

/** What the server last said. */
interface Update {
  /** Those in play. */
  games: Game[];
  /** The standings, and all else that follows from finished games, have just been replaced. */
  isRevised: boolean;
}

/** Something on the screen. The signal that it was made with tells it when to stop. */
interface View {
  title: string;
  element: Element;
  /** A view without it is made again whenever the results change. */
  onUpdate?: (update: Update) => void;
}
