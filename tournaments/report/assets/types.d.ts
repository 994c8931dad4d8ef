// The data that the referee hands to the page. Its Rust side is in `src/report/`.

/** 0 for the first player, and 1 for the second. */
type Side = 0 | 1;

/** The side, the kind, the move or words, wall and CPU microseconds, the squares that changed, and the marks. */
type Step = [Side, number, number[] | string, number, number, number[], number[]];

interface Player {
  name: string;
  private?: { facts: string; view?: string; log: { text: string; whole?: string } | null };
}

interface Game {
  id: string;
  stage: number;
  place: string;
  number: number;
  players: [Player, Player];
  result: "1-0" | "0-1" | "1/2-1/2" | "0-0" | null;
  reason: string | null;
  explanation: string;
  notes: string[];
  steps: Step[];
  toMove?: Side;
}

/** In microseconds. */
interface Times {
  moves: number;
  total: number;
  longest: number;
}

interface Habit {
  title: string;
  games: number;
  mend: string;
  examples: { id: string; sentence: string }[];
}

interface GameLine {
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

interface Dossier {
  name: string;
  baseline: boolean;
  rank: number;
  rivals: number;
  reached: string;
  points: string;
  total: { games: number; wins: number; draws: number; losses: number };
  rating: { elo: number; low: number; high: number } | null;
  faults: Habit[];
  remarks: Habit[];
  games: GameLine[];
  byMove: Times[];
}

/** What only a student's own file holds. */
interface Appeal {
  grade: { points: number; outOf: number; provisional: boolean; explanation: string } | null;
  rulings: { id: string; sentence: string }[];
  staff: { alias: string; name: string | null }[];
}

interface Contents {
  board: number;
  start: number[];
  clocks: { move_ms: number; average_ms: number };
  source:
    | { kind: "folder"; folder: string; prefix: number }
    | { kind: "server"; revision: number }
    | { kind: "bundle"; engine: Dossier; appeal: Appeal; games: Game[] };
  engines: { name: string; rank: number; group: string | null; points: string; file: string }[];
  onShow: Game[];
}

type Mark = "winning" | "captured" | "from" | "last" | "illegal";

/** The board and the clocks at one point of a game. */
interface Frame {
  /** Row by row from the bottom left: 0 for an empty square, or else the side plus 1. */
  pieces: number[];
  /** What stood there before the last move. */
  before: number[];
  marks: { square: number; mark: Mark }[];
  /** The row and column of each square off the board that an illegal move named. */
  strays: number[][];
  clocks: [Clock, Clock];
  /** The start has none. */
  turn?: Turn;
}

interface Clock extends Times {
  last: number | null;
}

interface Turn {
  side: Side;
  kind: "legal" | "illegal" | "opening" | "no move" | "after the end";
  /** Only moves have one. */
  number?: number;
  said: string;
  us: number;
  cpuUs: number;
}

/** What the feed last heard from the server. */
interface News {
  games: Game[];
  /** The standings, and all else that follows from finished games, have just been replaced. */
  isRevised: boolean;
}

/** Something on the screen. The signal that it was made with tells it when to stop. */
interface View {
  title: string;
  element: Element;
  hear?: (news: News) => void;
}
