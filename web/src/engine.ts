/** The page's side of the worker. Invariant: every job gets one result or one error, in the order of asking. */

import type { Answer, Grade, Puzzle, Report, Settings } from "tilepdb";
import type { Job, Reply } from "./worker";

interface Waiting {
  job: Job;
  onReport?: (report: Report) => void;
  resolve(result: Answer & Grade): void;
  reject(error: Error): void;
}

export class Engine {
  private worker: Worker;
  private readonly waiting: Waiting[] = [];
  private failure?: Error;

  /** `onMemory` is told that the large tables do not fit. */
  constructor(
    private readonly module: WebAssembly.Module,
    private readonly onMemory: () => void,
  ) {
    this.worker = this.start();
  }

  private start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(this.module);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => this.receive(data);
    worker.onerror = () => {
      this.failure = new Error("the solver could not be started; reload the page");
      for (const { reject } of this.waiting.splice(0)) reject(this.failure);
    };
    return worker;
  }

  private receive(reply: Reply): void {
    const [first] = this.waiting;
    if (first === undefined) return;
    if ("report" in reply) {
      if (reply.report.kind === "memory") this.onMemory();
      first.onReport?.(reply.report);
    } else if ("result" in reply) {
      this.finish()?.resolve(reply.result as Answer & Grade);
    } else if (reply.isFatal) {
      this.restart(first);
    } else {
      this.finish()?.reject(new Error(reply.error));
    }
  }

  private finish(): Waiting | undefined {
    const first = this.waiting.shift();
    if (first !== undefined) URL.revokeObjectURL(first.job.token);
    return first;
  }

  /** The module has stopped, which means that its memory ran out. The jobs start again with less. */
  private restart(failed: Waiting): void {
    this.worker.terminate();
    this.worker = this.start();
    if (failed.job.settings.smallTables) this.finish()?.reject(new Error("the solver ran out of memory"));
    else this.onMemory();
    for (const { job } of this.waiting) {
      job.settings = { ...job.settings, ...SMALL_MEMORY };
      this.worker.postMessage(job);
    }
  }

  private ask(
    request: Omit<Job, "token">,
    signal: AbortSignal,
    onReport?: Waiting["onReport"],
  ): Promise<Answer & Grade> {
    if (this.failure) return Promise.reject(this.failure);
    const job = { ...request, token: URL.createObjectURL(new Blob()) };
    const cancel = (): void => URL.revokeObjectURL(job.token);
    if (signal.aborted) cancel();
    signal.addEventListener("abort", cancel);
    this.worker.postMessage(job);
    return new Promise((resolve, reject) => this.waiting.push({ job, onReport, resolve, reject }));
  }

  /** Once it is aborted, the answer is the best that the search held. */
  solve(
    puzzle: Puzzle,
    settings: Settings,
    signal: AbortSignal,
    onReport?: Waiting["onReport"],
  ): Promise<Answer> {
    return this.ask({ puzzle, settings }, signal, onReport);
  }

  grade(puzzle: Puzzle, moves: string, settings: Settings, signal: AbortSignal): Promise<Grade> {
    return this.ask({ puzzle, moves, settings }, signal);
  }
}

/** The settings for a device with little memory. */
export const SMALL_MEMORY: Settings = { smallTables: true, memoryLimit: 80e6 };
