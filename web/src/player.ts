/** A solution's moves, and the controls that play them. */

import { type Puzzle, writeMoves } from "tilepdb";
import { byId, copy, offer, say, show } from "./dom";
import type { Position } from "./position";

export class Player {
  private start?: Position;
  private moves = "";
  /** The moves that have been played. */
  done = 0;
  private timer?: number;

  /** `onStep` gets the board after each step, and the step in words unless it is playing. */
  constructor(private readonly onStep: (position: Position, words: string) => void) {
    const step = (done: () => number) => () => {
      this.pause();
      this.goTo(done());
    };
    byId("back").onclick = step(() => this.done - 1);
    byId("next").onclick = step(() => this.done + 1);
    byId("place").oninput = step(() => byId<HTMLInputElement>("place").valueAsNumber);
    byId("play").onclick = () => (this.timer === undefined ? this.play() : this.pause());
    byId("notation").onchange = () => this.write();
    byId("copy-moves").onclick = () => copy("copy-moves", byId<HTMLTextAreaElement>("moves").value);
  }

  /** Takes a solution, or none. */
  load(start?: Position, moves = ""): void {
    this.pause();
    [this.start, this.moves, this.done] = [start, moves, 0];
    show("solution", moves !== "");
    this.write();
    this.showPlace();
  }

  /** Takes the user's own moves for steps of the solution, if they are its next ones. */
  follow(letters: string): boolean {
    if (!this.moves.startsWith(letters, this.done)) return false;
    this.pause();
    this.done += letters.length;
    this.showPlace();
    return true;
  }

  private write(): void {
    const [notation = "blank", runs] = byId<HTMLSelectElement>("notation").value.split(" ");
    const puzzle: Puzzle = { board: String(this.start), size: this.start?.size };
    byId<HTMLTextAreaElement>("moves").value =
      this.moves && writeMoves(puzzle, this.moves, notation, runs !== undefined);
  }

  private showPlace(): void {
    Object.assign(byId("place"), { max: this.moves.length, value: this.done });
    say("count", `step ${this.done} of ${this.moves.length}`);
    offer("back", this.done > 0);
    offer("next", this.done < this.moves.length);
  }

  private goTo(done: number): void {
    if (this.start === undefined || done < 0 || done > this.moves.length) return;
    const before = this.start.after(this.moves.slice(0, Math.max(done - 1, 0)));
    const letter = this.moves.charAt(done - 1);
    const { tile, way } = before.slid(letter);
    this.done = done;
    this.showPlace();
    const words = done === 0 ? "The start." : `Step ${done}: ${tile} slides ${way}.`;
    this.onStep(before.after(letter), this.timer === undefined ? words : "");
  }

  private play(): void {
    if (this.done === this.moves.length) this.goTo(0);
    say("play", "Pause");
    const tick = (): void => {
      const perSecond = Number(byId<HTMLSelectElement>("speed").value);
      const steps = Math.ceil(perSecond / 60);
      byId("board").style.setProperty("--slide", `${Math.min(0.2, 0.7 / perSecond)}s`);
      this.timer = setTimeout(tick, (1000 * steps) / perSecond);
      this.goTo(Math.min(this.done + steps, this.moves.length));
      if (this.done === this.moves.length) this.pause();
    };
    this.timer = setTimeout(tick, 150);
  }

  private pause(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    byId("board").style.removeProperty("--slide");
    say("play", "Play");
  }
}
