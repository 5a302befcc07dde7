/** Tiles on a board, and the moves of the gap in the letters U, D, L and R. */

export const OPPOSITE: Record<string, string> = { U: "D", D: "U", L: "R", R: "L" };
const TILE_GOES: Record<string, string> = { U: "down", D: "up", L: "right", R: "left" };

export class Position {
  constructor(
    readonly tiles: readonly number[],
    readonly columns: number,
  ) {}

  get gap(): number {
    return this.tiles.indexOf(0);
  }

  get size(): string {
    return `${this.tiles.length / this.columns}x${this.columns}`;
  }

  /** The cell next to another, unless that is off the board. */
  beside(cell: number, letter: string): number | undefined {
    const isLevel = letter === "L" || letter === "R";
    const next = cell + (isLevel ? 1 : this.columns) * (letter === "L" || letter === "U" ? -1 : 1);
    const staysInRow = Math.floor(next / this.columns) === Math.floor(cell / this.columns);
    return next in this.tiles && staysInRow === isLevel ? next : undefined;
  }

  swapped(first: number, second: number): Position {
    const [a = 0, b = 0] = [this.tiles[first], this.tiles[second]];
    return new Position(this.tiles.with(first, b).with(second, a), this.columns);
  }

  /** Each move must be possible. */
  after(letters: string): Position {
    const tiles = [...this.tiles];
    let gap = this.gap;
    for (const letter of letters) {
      const next = this.beside(gap, letter) ?? gap;
      [tiles[gap], tiles[next], gap] = [tiles[next] ?? 0, 0, next];
    }
    return new Position(tiles, this.columns);
  }

  /** The moves that bring the gap straight to a cell. There are none unless that is in its row or its column. */
  pushFrom(cell: number): string {
    const down = Math.floor(cell / this.columns) - Math.floor(this.gap / this.columns);
    const right = (cell % this.columns) - (this.gap % this.columns);
    const letter = down === 0 ? (right < 0 ? "L" : "R") : down < 0 ? "U" : "D";
    return down === 0 || right === 0 ? letter.repeat(Math.abs(down + right)) : "";
  }

  /** The last tile that some moves in one direction slide, and in words where it goes. */
  slid(letters: string): { tile: number; way: string } {
    return { tile: this.tiles[this.after(letters).gap] ?? 0, way: TILE_GOES[letters.charAt(0)] ?? "" };
  }

  /** As the solver reads it. */
  toString(): string {
    const ends = (cell: number): string => ((cell + 1) % this.columns === 0 ? "/" : " ");
    return this.tiles
      .map((tile, cell) => `${tile}${ends(cell)}`)
      .join("")
      .slice(0, -1);
  }
}
