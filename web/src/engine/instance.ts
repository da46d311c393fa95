// One instance of the WebAssembly. It has no DOM, so a worker or a test can hold it.
import type { EngineEvent, Request } from "./protocol.ts";

/** Why an instance can serve no more requests. A `bug` carries the message of the panic. */
export type Crash = { cause: "stack" | "memory" } | { cause: "bug"; message: string };

/** The WebAssembly's events, and two made here. A request ends with a `result`, an `error` or a `crash`. */
export type Event = Exclude<EngineEvent, { panic: string }> | { positions: number } | { crash: Crash };

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  upstar_start(): void;
  upstar_reserve(length: number): number;
  upstar_serve(): void;
}

const MILLISECONDS_BETWEEN_COUNTS = 100;

/** What a trap means. Rust reports a panic before it traps, and traps silently when an allocation fails. */
function crashOf(trap: unknown, panic: string | undefined): Crash {
  if (panic !== undefined) return { cause: "bug", message: panic };
  const message = String(trap);
  if (message.includes("unreachable")) return { cause: "memory" };
  // Rust's own stack is at the start of the memory, so overflowing it is an access out of bounds.
  if (/call stack|recursion|out of bounds/i.test(message)) return { cause: "stack" };
  return { cause: "bug", message };
}

/** Gives a function that serves a request. After a `crash` it must not be called again. */
export async function instantiate(
  module: WebAssembly.Module,
  tell: (event: Event) => void,
): Promise<(request: Request) => void> {
  let counted = 0;
  let panic: string | undefined;
  const bytes = (address: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const freePlaces: number[] = [];
  const page = {
    now: (): number => performance.now(),
    hear(address: number, length: number): void {
      const event = JSON.parse(new TextDecoder().decode(bytes(address, length))) as EngineEvent;
      if ("panic" in event) panic = event.panic;
      else tell(event);
    },
    count(positions: number): void {
      if (performance.now() - counted < MILLISECONDS_BETWEEN_COUNTS) return;
      counted = performance.now();
      tell({ positions });
    },
    /** Compiles a module of rules. Gives its function's place in the table, or 0 if the browser refuses it. */
    load_code(address: number, length: number): number {
      const table = exports.__indirect_function_table;
      try {
        const rules = new WebAssembly.Module(bytes(address, length).slice());
        const { run } = new WebAssembly.Instance(rules, { page: { memory: exports.memory } }).exports;
        const place = freePlaces.pop() ?? table.grow(1);
        table.set(place, run);
        return place;
      } catch {
        // The rules go on in the interpreter.
        return 0;
      }
    },
    drop_code(place: number): void {
      exports.__indirect_function_table.set(place, null);
      freePlaces.push(place);
    },
  };
  const exports = (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;
  exports.upstar_start();
  return (request) => {
    try {
      const text = new TextEncoder().encode(JSON.stringify(request));
      bytes(exports.upstar_reserve(text.length), text.length).set(text);
      exports.upstar_serve();
    } catch (trap) {
      tell({ crash: crashOf(trap, panic) });
    }
  };
}
