// A worker that serves requests in order.
//
// WebAssembly cannot be interrupted from outside, so a request is stopped by ending its worker. That works
// in every browser, even for a page that is opened from a file. Requests carry all that they depend on, so
// the next worker loses only what had been solved.
import packed from "embedded:wasm";
import { fromBase85 } from "./base85.ts";
import { Failure, faultOfCrash, Stopped } from "./faults.ts";
import type { Event } from "./instance.ts";
import type { Request } from "./protocol.ts";
import Thread from "./worker.ts?worker&inline";

/** A request that is no longer wanted gets this long to finish, which saves its worker's tables. */
const MILLISECONDS_OF_GRACE = 150;

async function compile(): Promise<WebAssembly.Module> {
  const unpacked = new Blob([fromBase85(packed)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

export const compiled: Promise<WebAssembly.Module> = compile();

export interface Options {
  /** Aborting it fails the request with `Stopped`, at once. */
  signal?: AbortSignal;
  hear?: (event: Event) => void;
}

interface Job extends Options {
  request: Request;
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
}

export class Client {
  private worker: Worker | undefined;
  private running: Job | undefined;
  private readonly waiting: Job[] = [];

  async request<T>(request: Request, options: Options = {}): Promise<T> {
    const module = await compiled;
    if (options.signal?.aborted) throw new Stopped();
    return new Promise((resolve, reject) => {
      const job: Job = { ...options, request, resolve: (result) => resolve(result as T), reject };
      options.signal?.addEventListener("abort", () => {
        reject(new Stopped());
        setTimeout(() => job === this.running && this.replaceWorker(module), MILLISECONDS_OF_GRACE);
      });
      this.waiting.push(job);
      if (!this.running) this.advance(module);
    });
  }

  private replaceWorker(module: WebAssembly.Module): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.advance(module);
  }

  /** Starts the next job that is still wanted. */
  private advance(module: WebAssembly.Module): void {
    do this.running = this.waiting.shift();
    while (this.running?.signal?.aborted);
    if (!this.running) return;
    if (!this.worker) {
      const worker = new Thread();
      const receive = (event: Event): unknown => worker === this.worker && this.receive(event, module);
      worker.onmessage = ({ data }: MessageEvent<Event>) => receive(data);
      worker.onerror = ({ message }) => receive({ crash: { cause: "bug", message } });
      worker.postMessage(module);
      this.worker = worker;
    }
    this.worker.postMessage(this.running.request);
  }

  private receive(event: Event, module: WebAssembly.Module): void {
    const job = this.running;
    if ("crash" in event) {
      job?.reject(new Failure(faultOfCrash(event.crash)));
      this.replaceWorker(module);
    } else if ("result" in event) {
      job?.resolve(event.result);
      this.advance(module);
    } else if ("error" in event) {
      job?.reject(new Failure(event.error));
      this.advance(module);
    } else if (!job?.signal?.aborted) {
      job?.hear?.(event);
    }
  }
}

/** Each kind of work has a worker, so that none waits for another kind. */
export const workers = {
  /** Checks the program, and helps with its words. */
  editor: new Client(),
  /** Answers the questions. */
  solver: new Client(),
  /** Draws the board, lists its moves, and finds positions. */
  board: new Client(),
  /** Finds the engine's moves, and hints. */
  opponent: new Client(),
  /** Works out who is winning. */
  judge: new Client(),
};
