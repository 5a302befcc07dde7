/**
 * The board, and all that is shown about it.
 *
 * Invariant: a search belongs to the board on which it began. Any change of the board, other than a step of its
 * solution, aborts `current`, and then nothing that the search gives is shown.
 */

import { type Answer, type Puzzle, type Reading, readPuzzle } from "tilepdb";
import { BoardView, type Marks } from "./board";
import { byId, messageOf, offer, say, show } from "./dom";
import { Player } from "./player";
import { OPPOSITE, Position } from "./position";
import { type LastMove, Searches } from "./searches";

const HELP = {
  play: "Tap a tile to slide it, or go on with the arrow keys. A green tile is in place.",
  arrange:
    "Tap two places to swap them, or use the arrow keys and Enter. Press Arrange again when it matches your puzzle.",
};
const MEANINGS: Record<Answer["status"], string> = {
  optimal: "It is proved that no solution is shorter.",
  solved: "This solves the board, but a shorter solution may exist.",
  limit: "The search was stopped before it had a solution.",
  unsolvable:
    "Sliding can reach only some of the ways to arrange the tiles: half of them, unless the board is one line. " +
    "If you copied a real puzzle, check for two tiles that are swapped.",
};

export class Game {
  private position: Position;
  /** The user's own actions since the start, each with the board before it. */
  private actions: { before: Position; letters: string }[] = [];
  /** Set while the tiles are being arranged. */
  private arranging?: { cursor: number; chosen?: number };
  private current = new AbortController();
  /** The controllers that abort the search, the hint and the comparison. */
  private solving?: AbortController;
  private hinting?: AbortController;
  private comparing?: AbortController;

  private readonly searches: Searches;
  private readonly board = new BoardView(byId("board"), "The board", this);
  private readonly goal = new BoardView(byId("goal-board"), "The goal");
  private readonly otherGoal = new BoardView(byId("other-goal"), "The goal that it can reach");
  private readonly player = new Player((position, words) => {
    this.solving?.abort();
    this.actions = [];
    this.moveTo(position, words);
  });

  /** `onArranged` gets a puzzle that the user has made by hand. */
  constructor(
    module: WebAssembly.Module,
    private reading: Reading,
    private readonly onArranged: (puzzle: Puzzle) => void,
  ) {
    this.searches = new Searches(module);
    this.position = new Position(reading.board, reading.columns);
    byId("solve").onclick = () => (this.solving ? this.solving.abort() : this.solve());
    byId("compare").onclick = () => (this.comparing ? this.comparing.abort() : this.compare());
    byId("hints").onchange = () => this.moveTo(this.position, "");
    byId("undo").onclick = () => this.undo();
    byId("restart").onclick = () => this.isAtStart() || this.start(this.reading);
    byId("arrange").onclick = () => this.arrange(this.arranging === undefined);
    byId<HTMLButtonElement>("solve").disabled = false;
  }

  /** With the board as it now stands. */
  get puzzle(): Reading["puzzle"] {
    return { ...this.reading.puzzle, board: String(this.position) };
  }

  start(reading: Reading): void {
    [this.reading, this.actions] = [reading, []];
    if (this.arranging && reading.board.length !== this.position.tiles.length) this.arranging = { cursor: 0 };
    this.goal.draw(new Position(reading.goal, reading.columns), reading);
    this.change(new Position(reading.board, reading.columns), "");
  }

  private isAtStart(): boolean {
    return this.position.tiles.every((tile, cell) => tile === this.reading.board[cell]);
  }

  private draw(marks: Marks = {}): void {
    this.board.draw(this.position, this.reading, { ...marks, ...this.arranging });
  }

  /** Shows another board, and forgets what was found for the last. */
  private change(position: Position, words: string): void {
    this.current.abort();
    this.current = new AbortController();
    this.player.load();
    for (const id of ["lab", "memory", "work"]) show(id, false);
    this.moveTo(position, words);
    const { solved, solvable, reason, otherGoal } = readPuzzle(this.puzzle);
    const slides = this.actions.reduce((sum, { letters }) => sum + letters.length, 0);
    const played = `${slides} ${slides === 1 ? "slide" : "slides"}`;
    const [atGoal, ready] = slides
      ? [`You reached the goal in ${played}`, `You have made ${played}`]
      : ["The board is at its goal", "Ready to solve"];
    say("status", !solvable ? "unsolvable: no moves reach the goal" : solved ? atGoal : ready);
    say("meaning", solvable || this.arranging ? "" : MEANINGS.unsolvable);
    say("reason", `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`);
    show("unsolvable", !solvable && !this.arranging);
    offer("solve", solvable);
    show("other", otherGoal !== null);
    if (otherGoal === null) return;
    const other = readPuzzle({ ...this.puzzle, goal: otherGoal });
    this.otherGoal.draw(new Position(other.goal, other.columns), other);
  }

  /** Shows a board, with any hint for it. */
  private moveTo(position: Position, words: string): void {
    this.position = position;
    this.draw();
    say("spoken", words);
    say("help", this.arranging ? HELP.arrange : HELP.play);
    offer("undo", this.actions.length > 0);
    offer("restart", !this.isAtStart());
    this.hint();
  }

  private arrange(isOn: boolean): void {
    this.arranging = isOn ? { cursor: 0 } : undefined;
    byId("arrange").ariaPressed = String(isOn);
    this.change(this.position, "");
  }

  onCell(cell: number): void {
    const chosen = this.arranging?.chosen;
    if (this.arranging === undefined) {
      this.slide(this.position.pushFrom(cell));
    } else if (chosen === undefined) {
      this.arranging = { cursor: cell, chosen: cell };
      this.draw();
    } else {
      this.arranging = { cursor: cell };
      this.onArranged({ ...this.puzzle, board: String(this.position.swapped(chosen, cell)) });
    }
  }

  /** In play a tile goes the way of the arrow, so the gap goes the other way. */
  onArrow(letter: string): void {
    const { position, arranging } = this;
    if (arranging === undefined) {
      this.slide(position.pushFrom(position.beside(position.gap, OPPOSITE[letter] ?? "") ?? position.gap));
    } else {
      arranging.cursor = position.beside(arranging.cursor, letter) ?? arranging.cursor;
      this.draw();
    }
  }

  private slide(letters: string): void {
    if (letters === "") return;
    const [before, { tile, way }] = [this.position, this.position.slid(letters)];
    this.actions.push({ before, letters });
    const isOnCourse = this.solving === undefined && this.player.follow(letters);
    this[isOnCourse ? "moveTo" : "change"](before.after(letters), `${tile} slides ${way}.`);
  }

  private undo(): void {
    const last = this.actions.pop();
    if (last !== undefined) this.change(last.before, "Undone.");
  }

  private lastMove(): LastMove | undefined {
    const letter = this.actions.at(-1)?.letters.charAt(0) ?? "";
    const run = this.actions.slice(
      this.actions.findLastIndex(({ letters }) => !letters.startsWith(letter)) + 1,
    );
    const steps = run.at(-1)?.letters.length ?? 0;
    return run[0] && { before: run[0].before, run: run.map(({ letters }) => letters).join(""), steps };
  }

  /** The signal of work that ends with its own controller, or with the board. */
  private signalOf(own: AbortController): AbortSignal {
    this.current.signal.addEventListener("abort", () => own.abort(), { signal: own.signal });
    return own.signal;
  }

  private async hint(): Promise<void> {
    this.hinting?.abort();
    this.hinting = new AbortController();
    const isWanted = byId<HTMLInputElement>("hints").checked && this.arranging === undefined;
    say("hint", isWanted ? "…" : "");
    if (!isWanted) return;
    this.solving?.abort();
    const signal = this.signalOf(this.hinting);
    const [words, tile] = await this.searches
      .hint(this.reading, this.position, this.lastMove(), signal)
      .catch((error): [string] => [messageOf(error)]);
    if (signal.aborted) return;
    say("hint", words);
    this.draw({ tile });
  }

  async solve(): Promise<void> {
    if (this.arranging) this.arrange(false);
    if (!this.reading.solvable) return;
    this.comparing?.abort();
    this.hinting?.abort();
    if (byId("hint").textContent === "…") say("hint", "");
    const [start, board, own] = [this.position, this.current.signal, new AbortController()];
    const showAnswer = ({ verdict, status, moves }: Answer, isFinal: boolean): void => {
      // Once the user has begun to play a solution, it stays.
      if (board.aborted || this.player.done > 0) return;
      say("status", verdict);
      say(
        "meaning",
        isFinal ? MEANINGS[status] : "It goes on looking for a shorter one, until you press Stop.",
      );
      this.player.load(start, moves ?? "");
    };
    this.player.load();
    this.solving = own;
    say("solve", "Stop");
    say("status", "Solving…");
    say("meaning", "");
    try {
      showAnswer(
        await this.searches.solve(this.puzzle, this.signalOf(own), {}, (best) => showAnswer(best, false)),
        true,
      );
      if (!board.aborted && this.player.done > 0) say("meaning", MEANINGS.solved);
    } catch (error) {
      if (!board.aborted) say("status", `error: ${messageOf(error)}`);
    }
    this.solving = undefined;
    say("solve", "Solve");
  }

  private async compare(): Promise<void> {
    this.solving?.abort();
    this.comparing = new AbortController();
    say("compare", "Stop comparing");
    await this.searches.compare(this.puzzle, this.signalOf(this.comparing));
    this.comparing = undefined;
    say("compare", "Compare searches");
  }
}
