/** A board and what is asked of it. Each is text, as the flag of that name takes it. */
export interface Puzzle {
  board?: string;
  goal?: string;
  size?: string;
  metric?: string;
  only?: string;
  alike?: string;
}

/** A puzzle as it was understood. */
export interface Reading {
  /** The same puzzle, with every setting stated in its usual form. */
  puzzle: Puzzle & { board: string; goal: string; size: string; metric: string };
  rows: number;
  columns: number;
  /** The tile on each cell, row by row, with 0 for the blank. */
  board: number[];
  goal: number[];
  /** For each cell, a number that it shares with the cells whose tiles may end on it. */
  classes: number[];
  solved: boolean;
  solvable: boolean;
  /** The argument for `solvable`. */
  reason: string;
  /** For an unsolvable board, a goal that it can reach, if a near one exists. */
  otherGoal: string | null;
  /** What the user should know about how the text was read. */
  notes: string[];
}

export interface Settings {
  /** By default, small tables serve until a board needs those of `auto`. */
  heuristic?: string;
  /** By default `ida`, or `anytime` on more than 16 cells. */
  search?: string;
  /** The most nodes of any one search. */
  nodeLimit?: number;
  /** The most bytes for beams, and for a search that stores its boards. */
  memoryLimit?: number;
  /** Whether to keep to the small tables, unless the large ones are built already. */
  smallTables?: boolean;
}

/** The fields of `pdb-solve --format jsonl`, of which these are the main ones. */
export interface Answer {
  status: "optimal" | "solved" | "unsolvable" | "limit";
  /** The line that the command prints, such as `optimal: 31 moves`. */
  verdict: string;
  length: number | null;
  /** The way that the blank goes, in the letters U, D, L and R. */
  moves: string | null;
  lower_bound: number | null;
  heuristic: string | null;
  search: string | null;
  generated: number | null;
  expanded: number | null;
  seconds: number | null;
  message: string | null;
}

/** The main fields of `pdb-solve grade --format jsonl`. */
export interface Grade {
  status: string;
  wasted: number[] | null;
  remaining: number | null;
}

export type Report =
  | { kind: "building"; name: string; done: number }
  | { kind: "searching"; generated: number }
  | { kind: "best"; answer: Answer }
  | { kind: "memory" };

/** Follows a call. Its functions must not throw, and must not call the solver. */
export interface Watcher {
  /** Is asked very often. Once it is true the call ends, and a search gives the best that it holds. */
  isCancelled?(): boolean;
  /** `best` is an improved solution or bound, and `memory` says that the large tables did not fit. */
  report?(report: Report): void;
}
