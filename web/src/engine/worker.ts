// The first message is the compiled module, and the others are requests.
import { instantiate } from "./instance.ts";
import type { Request } from "./protocol.ts";

let ready: Promise<(request: Request) => void> | undefined;

onmessage = async ({ data }: MessageEvent<unknown>): Promise<void> => {
  if (ready) (await ready)(data as Request);
  else ready = instantiate(data as WebAssembly.Module, (event) => postMessage(event));
};
