// One instance of the WebAssembly. It has no DOM, so a worker or a test can hold it.
import type { EngineEvent, Request } from "./protocol.ts";

/** The WebAssembly's events, and two made here. A request ends with a `result`, an `error` or a `crash`. */
export type Event = EngineEvent | { positions: number } | { crash: "stack" | "memory" };

interface Exports {
  memory: WebAssembly.Memory;
  upstar_reserve(length: number): number;
  upstar_serve(): void;
}

const MILLISECONDS_BETWEEN_COUNTS = 100;

/** Gives a function that serves a request. After a `crash` it must not be called again. */
export async function instantiate(
  module: WebAssembly.Module,
  tell: (event: Event) => void,
): Promise<(request: Request) => void> {
  let counted = 0;
  const bytes = (address: number, length: number): Uint8Array =>
    new Uint8Array(exports.memory.buffer, address >>> 0, length);
  const page = {
    now: (): number => performance.now(),
    hear: (address: number, length: number): void =>
      tell(JSON.parse(new TextDecoder().decode(bytes(address, length))) as EngineEvent),
    count(positions: number): void {
      if (performance.now() - counted < MILLISECONDS_BETWEEN_COUNTS) return;
      counted = performance.now();
      tell({ positions });
    },
  };
  const exports = (await WebAssembly.instantiate(module, { page })).exports as unknown as Exports;
  return (request) => {
    try {
      const text = new TextEncoder().encode(JSON.stringify(request));
      bytes(exports.upstar_reserve(text.length), text.length).set(text);
      exports.upstar_serve();
    } catch (trap) {
      tell({ crash: trap instanceof WebAssembly.RuntimeError ? "memory" : "stack" });
    }
  };
}
