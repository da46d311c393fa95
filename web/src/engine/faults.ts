// How a request can fail, and the words for a worker that has crashed.
import type { Crash } from "./instance.ts";
import type { Fault } from "./protocol.ts";

/** The rejection of a request that was served with an error. */
export class Failure extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

/** The rejection of a request whose signal was aborted. */
export class Stopped extends Error {}

export function faultOfCrash(crash: Crash): Fault {
  const fault = { isLimit: true, places: [], notes: [] };
  switch (crash.cause) {
    case "stack":
      return {
        ...fault,
        message: "this is nested too deeply for a browser",
        help: "the upstar command can go much deeper",
      };
    case "memory":
      return { ...fault, message: "the browser ran out of memory", help: "the upstar command can use more" };
    case "bug":
      return {
        ...fault,
        isLimit: false,
        message: "upstar itself has a fault here, and your program may well be right",
        notes: [crash.message],
        help: "please report it, with your program and the note above",
      };
  }
}

/** The fault of a failed request, or nothing if it was stopped. Any other error is thrown again. */
export function faultOf(error: unknown): Fault | undefined {
  if (error instanceof Failure) return error.fault;
  if (error instanceof Stopped) return undefined;
  throw error;
}

/** For a `catch`: a request that failed or was stopped gives nothing. Any other error is thrown again. */
export function ignoreFailure(error: unknown): undefined {
  faultOf(error);
}
