// Starts the page. `state.ts` has all that it knows, and each `start` function sets one part to follow that.
import { render } from "preact";
import { App } from "./App.tsx";
import { startDrawing } from "./board/match.ts";
import { isEngineThinking, startThinking } from "./board/thinking.ts";
import { startMarking } from "./editor/marking.ts";
import { compiled } from "./engine/client.ts";
import { startKeeping } from "./keeping/documents.ts";
import { startAnswering, stopAll } from "./program/queue.ts";
import { isPaused, notice } from "./state.ts";
import "./style/index.css";

compiled.catch(() => {
  notice.value =
    "This browser cannot run upstar. It needs one from 2024 or later, with WebAssembly turned on.";
});

addEventListener("keydown", (event) => {
  if (!event.ctrlKey || event.key !== ".") return;
  stopAll();
  if (isEngineThinking.peek()) isPaused.value = true;
});

render(<App />, document.getElementById("page") ?? document.body);
startAnswering();
startMarking();
startDrawing();
startThinking();
await startKeeping();
