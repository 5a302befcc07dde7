/** Draws a board. One that can be played also has a grid of cells, for the pointer, the keyboard and screen readers. */

import type { Reading } from "tilepdb";
import { make } from "./dom";
import type { Position } from "./position";

const KEYS: Record<string, string> = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };

export interface Controls {
  onCell(cell: number): void;
  /** The letter is that of the arrow. */
  onArrow(letter: string): void;
}

export interface Marks {
  /** The tile to move next. */
  tile?: number;
  /** The cell that has the focus, which by default is the gap's, and one that is chosen. */
  cursor?: number;
  chosen?: number;
}

export class BoardView {
  private size = "";
  /** By tile, and by cell. */
  private tiles: HTMLElement[] = [];
  private cells: HTMLElement[] = [];
  /** By tile, how it was last drawn. */
  private drawn: string[] = [];

  constructor(
    private readonly element: HTMLElement,
    private readonly name: string,
    private readonly controls?: Controls,
  ) {
    if (controls === undefined) return;
    document.addEventListener("keydown", (event) => {
      const [letter, cell] = [KEYS[event.key], this.cells.indexOf(event.target as HTMLElement)];
      // The arrow keys also play while a button has the focus, as it does after a shuffle.
      const isForBoard = cell >= 0 || (letter !== undefined && event.target instanceof HTMLButtonElement);
      if (!isForBoard || event.altKey || event.ctrlKey || event.metaKey) return;
      if (letter !== undefined) controls.onArrow(letter);
      else if (event.key === "Enter" || event.key === " ") controls.onCell(cell);
      else return;
      event.preventDefault();
    });
  }

  private build({ rows, columns, board }: Reading): void {
    this.element.style.setProperty("--rows", String(rows));
    this.element.style.setProperty("--columns", String(columns));
    this.tiles = board.map((_, tile) => make("div", { className: "tile", textContent: String(tile) }));
    this.drawn = [];
    this.element.replaceChildren(make("div", { ariaHidden: "true" }, ...this.tiles.slice(1)));
    if (this.controls === undefined) return;
    const onCell = (cell: number) => () => this.controls?.onCell(cell);
    this.cells = board.map((_, cell) =>
      make("div", { className: "cell", role: "gridcell", onclick: onCell(cell) }),
    );
    const row = (_: unknown, at: number) =>
      make("div", { className: "line", role: "row" }, ...this.cells.slice(at * columns, (at + 1) * columns));
    const grid = make(
      "div",
      { className: "cells", role: "grid", ariaLabel: this.name },
      ...Array.from({ length: rows }, row),
    );
    grid.setAttribute("aria-describedby", "help");
    this.element.append(grid);
  }

  draw(
    position: Position,
    reading: Reading,
    { tile: marked, cursor = position.gap, chosen }: Marks = {},
  ): void {
    const { goal, classes, columns } = reading;
    const hadFocus = this.element.contains(document.activeElement);
    if (this.size !== reading.puzzle.size) this.build(reading);
    this.size = reading.puzzle.size;
    const classOf: (number | undefined)[] = [];
    for (const [cell, tile] of goal.entries()) classOf[tile] = classes[cell];
    const isFree = (tile: number): boolean => tile !== 0 && classOf[tile] === classOf[0];

    for (const [cell, tile] of position.tiles.entries()) {
      const kind = isFree(tile) ? "free" : classOf[tile] === classes[cell] ? "placed" : "";
      const [view, look] = [this.tiles[tile], `tile ${kind} ${tile === marked ? "marked" : ""}`];
      if (view === undefined || this.drawn[tile] === `${cell} ${look}`) continue;
      this.drawn[tile] = `${cell} ${look}`;
      view.className = look;
      view.style.setProperty("--x", String(cell % columns));
      view.style.setProperty("--y", String(Math.floor(cell / columns)));
    }
    const words = position.tiles.map((tile) => (tile === 0 ? "gap" : String(tile)));
    for (const [cell, view] of this.cells.entries()) {
      Object.assign(view, {
        ariaLabel: words[cell],
        ariaSelected: String(cell === chosen),
        tabIndex: cell === cursor ? 0 : -1,
      });
    }
    if (hadFocus) this.cells[cursor]?.focus({ preventScroll: true });
    if (this.controls === undefined) {
      const said = position.tiles.map(
        (tile, cell) => `${cell % columns ? "" : ";"} ${isFree(tile) ? "any" : words[cell]}`,
      );
      Object.assign(this.element, {
        role: "img",
        ariaLabel: `${this.name}, row by row:${said.join("").slice(1)}`,
      });
    }
  }
}
