/** The searches that the page runs on its board: for a solution, for a hint, and side by side. */

import type { Answer, Puzzle, Reading, Report, Settings } from "tilepdb";
import { byId, make, messageOf, say, show } from "./dom";
import { Engine, SMALL_MEMORY } from "./engine";
import type { Position } from "./position";

/** Above so many cells a hint comes from a short search, and may not be the best move. */
const SMALL_BOARD = 16;
const HINT_NODES = 1e6;
const COMPARED_NODES = 2e6;

/** Each row of the comparison has its search, its heuristic, and the labels of the two. */
const COMPARED: [string, string | undefined, string, string][] = [
  ["bfs", "none", "Breadth-first", "none"],
  ["dijkstra", "none", "Dijkstra", "none"],
  ["dfs", "none", "Depth-first", "none"],
  ["iddfs", "none", "Iterative deepening", "none"],
  ["greedy", "manhattan", "Greedy", "Manhattan"],
  ["astar", "misplaced", "A*", "misplaced tiles"],
  ["astar", "manhattan", "A*", "Manhattan"],
  ["astar", "linear-conflict", "A*", "linear conflict"],
  ["astar:weight=2", "manhattan", "A*, weight 2", "Manhattan"],
  ["ida:textbook", "manhattan", "IDA*", "Manhattan"],
  ["ida", undefined, "IDA*, as in Solve", "the best at hand"],
];

const count = (number: number | null): string => (number ?? 0).toLocaleString("en");

/** The user's last action: the board at the start of its run of equal moves, that run, and the steps of it that are new. */
export interface LastMove {
  before: Position;
  run: string;
  steps: number;
}

export class Searches {
  private readonly engine: Engine;

  constructor(module: WebAssembly.Module) {
    const memory = (navigator as { deviceMemory?: number }).deviceMemory;
    // A phone that does not tell its memory ends a page that takes too much, with no error.
    const large = byId<HTMLInputElement>("large");
    large.checked = memory === undefined ? !matchMedia("(pointer: coarse)").matches : memory >= 4;
    this.engine = new Engine(module, () => {
      large.checked = false;
      show("memory", true);
    });
  }

  private settings(): Settings {
    return byId<HTMLInputElement>("large").checked ? {} : SMALL_MEMORY;
  }

  /** Shows how the work goes. `onBest` gets each solution that comes before the last. */
  async solve(
    puzzle: Puzzle,
    signal: AbortSignal,
    settings: Settings,
    onBest?: (best: Answer) => void,
  ): Promise<Answer> {
    const bar = byId<HTMLProgressElement>("progress");
    const onReport = (report: Report): void => {
      if (report.kind === "best") onBest?.(report.answer);
      if (signal.aborted || report.kind === "memory" || report.kind === "best") return;
      show("work", true);
      if (report.kind === "building") bar.value = report.done;
      else bar.removeAttribute("value");
      const building = "Preparing a table of distances. It stays for later boards, until you close the page.";
      say(
        "doing",
        report.kind === "building" ? building : `Looked at ${count(report.generated)} boards so far.`,
      );
    };
    try {
      return await this.engine.solve(puzzle, { ...this.settings(), ...settings }, signal, onReport);
    } finally {
      show("work", false);
    }
  }

  /** How far the goal is, the next move and the worth of the last one, in words; and the tile to move. */
  async hint(
    { puzzle }: Reading,
    position: Position,
    last: LastMove | undefined,
    signal: AbortSignal,
  ): Promise<[string, number?]> {
    const limit = position.tiles.length > SMALL_BOARD ? { nodeLimit: HINT_NODES } : {};
    const answer = await this.solve({ ...puzzle, board: String(position) }, signal, limit);
    const next = answer.moves?.match(puzzle.metric === "multi-tile" ? /(.)\1*/ : /./)?.[0];
    if (next === undefined) return [""];
    const { tile, way } = position.slid(next);
    const [isProved, length] = [answer.status === "optimal", count(answer.length)];
    const amount = isProved ? length : `${count(answer.lower_bound)} to ${length}`;
    const left = puzzle.metric === "heavy" ? `Cost left: ${amount}.` : `Moves left: ${amount}.`;
    const words = `${left} ${isProved ? "Best" : "A good"} next move: slide ${tile} ${way}.`;
    if (last === undefined || !isProved) return [words, tile];
    const earlier = { ...puzzle, board: String(last.before) };
    const { wasted } = await this.engine.grade(earlier, last.run, { ...this.settings(), ...limit }, signal);
    const isWasted = wasted?.some((step) => step > last.run.length - last.steps);
    return [wasted ? `Your last move was ${isWasted ? "wasted" : "a best one"}. ${words}` : words, tile];
  }

  /** Fills the table, row by row, until it is aborted. */
  async compare(puzzle: Puzzle, signal: AbortSignal): Promise<void> {
    const rows = byId("lab-rows");
    rows.replaceChildren();
    show("lab", true);
    for (const [search, heuristic, ...names] of COMPARED) {
      const settings = {
        ...this.settings(),
        search,
        heuristic,
        nodeLimit: COMPARED_NODES,
        smallTables: true,
      };
      const figures = await this.engine.solve(puzzle, settings, signal).then(
        ({ status, length, generated }) => {
          const found =
            length === null ? "gave up" : `${count(length)}${status === "optimal" ? " (optimal)" : ""}`;
          return [status === "unsolvable" ? status : found, count(generated)];
        },
        (error) => [/memory/.test(messageOf(error)) ? "out of memory" : "does not apply", ""],
      );
      if (signal.aborted) return;
      rows.append(
        make("tr", {}, ...[...names, ...figures].map((textContent) => make("td", { textContent }))),
      );
    }
  }
}
