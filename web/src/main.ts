/** Loads the solver, and opens the puzzle of the address or else a random one. */

import init, { type Reading, readPuzzle } from "tilepdb";
import { byId, messageOf, say } from "./dom";
import { Game } from "./game";
import { puzzleInAddress, Setup, shuffled } from "./setup";

async function main(): Promise<void> {
  const response = await fetch(new URL("../../target/web-module/tilepdb_bg.wasm", import.meta.url));
  // Compiling from the stream would need the host to know the file's type.
  const module = await WebAssembly.compile(await response.arrayBuffer());
  await init({ module_or_path: module });

  const [given, first] = [puzzleInAddress(), readPuzzle(shuffled({}))];
  let isOpening = true;
  const game: Game = new Game(module, first, (puzzle) => setup.set(() => readPuzzle(puzzle)));
  const onPuzzle = (reading: Reading): void => {
    game.start(reading);
    if (!isOpening) setup.publish(reading.puzzle);
  };
  const setup = new Setup(() => game.puzzle, onPuzzle);
  setup.set(() => first);
  if (!setup.set(() => readPuzzle(given.board === undefined ? shuffled(given) : given))) {
    byId<HTMLTextAreaElement>("text").value = given.board ?? "";
    say("status", `invalid: ${byId("fault").textContent}`);
    say("meaning", "The address holds no valid puzzle, so this is a random board.");
  } else if (given.board !== undefined) {
    game.solve();
  }
  isOpening = false;
}

main().catch((error) => say("status", `The solver could not be loaded: ${messageOf(error)}`));
