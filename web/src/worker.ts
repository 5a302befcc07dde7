/** Runs the solver, one job after another, and keeps its tables between them. */

import { type Answer, type Grade, initSync, type Puzzle, type Report, type Settings, Solver } from "tilepdb";

export interface Job {
  puzzle: Puzzle;
  settings: Settings;
  /** The moves to grade, in place of solving. */
  moves?: string;
  /** The address of a blob, which the page revokes to cancel the job. */
  token: string;
}

export type Reply = { report: Report } | { result: Answer | Grade } | { error: string; isFatal: boolean };

/** The milliseconds between two looks at the token, and between two reports of progress. */
const INTERVAL = 40;

let solver: Solver;

/**
 * A busy worker receives no messages, and shared memory needs headers that a static host may not send. But a worker
 * may make a synchronous request, and that for a revoked blob fails.
 */
function isRevoked(token: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", token, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

function run({ puzzle, settings, moves, token }: Job): Answer | Grade {
  let [isCancelled, looked, reported] = [false, -INTERVAL, -INTERVAL];
  const watcher = {
    isCancelled(): boolean {
      if (!isCancelled && performance.now() - looked >= INTERVAL)
        [isCancelled, looked] = [isRevoked(token), performance.now()];
      return isCancelled;
    },
    report(report: Report): void {
      const isProgress = report.kind === "building" || report.kind === "searching";
      if (isProgress && performance.now() - reported < INTERVAL) return;
      reported = performance.now();
      postMessage({ report } satisfies Reply);
    },
  };
  return moves === undefined
    ? solver.solve(puzzle, settings, watcher)
    : solver.grade(puzzle, moves, settings, watcher);
}

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | Job>) => {
  if (data instanceof WebAssembly.Module) {
    initSync({ module: data });
    solver = new Solver();
    return;
  }
  try {
    postMessage({ result: run(data) } satisfies Reply);
  } catch (error) {
    const isFatal = error instanceof WebAssembly.RuntimeError || error instanceof RangeError;
    postMessage({ error: (error as Error).message, isFatal } satisfies Reply);
  }
};
