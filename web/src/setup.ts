/** The ways to set a puzzle: the lists of settings, the text box, shuffling and the address. */

import { type Puzzle, type Reading, randomBoard, readPuzzle } from "tilepdb";
import { byId, copy, messageOf, say } from "./dom";

const ADDRESS = ["board", "goal", "size", "metric", "only", "alike"] as const;
const LARGEST_SIDE = 32;
const LITTLE_MIX = 16;
const RULES: Record<string, string> = {
  "single-tile": "Each slide of one tile is one move.",
  "multi-tile": "Pushing several tiles of a line at once is one move.",
  heavy: "A slide costs the number on its tile.",
};

const list = (id: string): HTMLSelectElement => byId(id);

export function shuffled(puzzle: Puzzle, walk?: number): Puzzle {
  const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
  return { ...puzzle, board: randomBoard({ ...puzzle, board: undefined }, seed, walk) };
}

/** The settings that the page's address has. */
export function puzzleInAddress(): Puzzle {
  const query = new URLSearchParams(location.search);
  return Object.fromEntries(ADDRESS.map((name) => [name, query.get(name) || undefined]));
}

function addressOf(puzzle: Puzzle): string {
  const stated = ADDRESS.filter(
    (name) => name !== "size" && puzzle[name] !== undefined && puzzle[name] !== "single-tile",
  );
  const plain = (text = ""): string =>
    encodeURIComponent(text)
      .replace(/%20|%2C/g, ",")
      .replaceAll("%2F", "/");
  // One row has no slash to show its size.
  const names = puzzle.size?.startsWith("1x") ? [...stated, "size" as const] : stated;
  return new URL(`?${names.map((name) => `${name}=${plain(puzzle[name])}`).join("&")}`, location.href).href;
}

/** Chooses a value of a list. One that the list lacks is added as its own entry. */
function choose(id: string, value: string, label: string): void {
  list(id).querySelector(".own")?.remove();
  if (![...list(id).options].some((option) => option.value === value)) {
    list(id).add(Object.assign(new Option(label, value), { className: "own" }));
  }
  list(id).value = value;
}

export class Setup {
  /** `current` gives the puzzle with the board as it now stands. */
  constructor(
    current: () => Puzzle,
    private readonly onPuzzle: (reading: Reading) => void,
  ) {
    const text = byId<HTMLTextAreaElement>("text");
    const change = (id: string, changed: (puzzle: Puzzle) => Puzzle): void => {
      byId(id)[list(id).options ? "onchange" : "onclick"] = () =>
        this.set(() => readPuzzle(changed(current())));
    };
    const resized = ({ goal, metric, only }: Puzzle): Puzzle => {
      const size = `${list("rows").value}x${list("columns").value}`;
      const [isNamed, isLine] = [/^[a-z]/.test(goal ?? ""), only === "row" || only === "fringe"];
      return shuffled({ size, metric, goal: isNamed ? goal : undefined, only: isLine ? only : undefined });
    };
    for (const id of ["rows", "columns"]) {
      for (let side = 2; side <= LARGEST_SIDE; side++) list(id).add(new Option(String(side)));
      change(id, resized);
    }
    change("goal", (puzzle) => ({ ...puzzle, goal: list("goal").value }));
    change("only", (puzzle) => ({ ...puzzle, only: list("only").value || undefined, alike: undefined }));
    change("metric", (puzzle) => ({ ...puzzle, metric: list("metric").value }));
    change("shuffle", (puzzle) => shuffled(puzzle));
    change("mix", (puzzle) => shuffled(puzzle, LITTLE_MIX));
    change("use-goal", (puzzle) => ({ ...puzzle, goal: readPuzzle(puzzle).otherGoal ?? puzzle.goal }));
    change("as-goal", (puzzle) => ({ ...puzzle, goal: text.value }));
    byId("paste").onsubmit = (event) => {
      event.preventDefault();
      if (this.set(() => readPuzzle({ board: text.value }, current())) && byId("notes").textContent === "")
        byId("board").scrollIntoView({ block: "nearest" });
    };
    byId("copy-link").onclick = () => copy("copy-link", addressOf(current()));
  }

  /** Sets the puzzle that `read` gives, and returns whether there was one. Otherwise it shows why not. */
  set(read: () => Reading): boolean {
    try {
      const reading = read();
      say("fault", "");
      this.show(reading);
      this.onPuzzle(reading);
      return true;
    } catch (error) {
      say("fault", messageOf(error));
      return false;
    }
  }

  private show({ puzzle, rows, columns, notes }: Reading): void {
    choose("rows", String(rows), "1");
    choose("columns", String(columns), "1");
    choose("goal", puzzle.goal, "Your own");
    choose("only", puzzle.only ?? (puzzle.alike ? "all" : ""), "Your own");
    list("metric").value = puzzle.metric;
    const alike = puzzle.alike ? ` These tiles may end on each other's places: ${puzzle.alike}.` : "";
    say(
      "rules",
      `${RULES[puzzle.metric]}${puzzle.only ? " The unmarked places may hold any tile." : ""}${alike}`,
    );
    say("notes", notes.join(" "));
  }

  /** Puts a puzzle into the address, so that it can be shared. */
  publish(puzzle: Puzzle): void {
    history.replaceState(null, "", addressOf(puzzle));
  }
}
