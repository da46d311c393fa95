// The first message is the compiled module, and the others are requests.
import { instantiate } from "./instance.ts";
import type { Request } from "./protocol.ts";

let ready: Promise<(request: Request) => void> | undefined;

onmessage = ({ data }: MessageEvent<unknown>): void => {
  if (!ready) ready = instantiate(data as WebAssembly.Module, (event) => postMessage(event));
  // An instance fails to start when the browser has no room for its memory.
  else ready.then((serve) => serve(data as Request)).catch(() => postMessage({ crash: { cause: "memory" } }));
};
