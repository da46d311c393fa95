import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import { type Event, instantiate } from "../src/engine/instance.ts";
import type { Request } from "../src/engine/protocol.ts";

export const PAGE = new URL("../dist/upstar.html", import.meta.url).href;
export const PHONE = { width: 360, height: 740 };

export const wasm = await WebAssembly.compile(readFileSync(new URL("../dist/upstar.wasm", import.meta.url)));

/** Serves a request on a new instance of the WebAssembly, outside any browser. It gives the result, or else the last event. */
export async function served<T>(request: Request): Promise<T> {
  let last: Event | undefined;
  (await instantiate(wasm, (event) => (last = event)))(request);
  return (last && "result" in last ? last.result : last) as T;
}

/** No test may make the page throw, open an alert, or ask for anything. */
export const test = base.extend({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().stack ?? error.error().message));
    context.on(
      "request",
      (request) => /^(blob|data):|\/upstar\.html/.test(request.url()) || faults.push(request.url()),
    );
    context.on("dialog", (dialog) => {
      if (dialog.type() !== "beforeunload") faults.push(dialog.message());
      return dialog.accept();
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

export const linkFor = (program: string) => `${PAGE}#src=${encodeURIComponent(program)}`;

export async function visit(page: Page, program?: string) {
  await page.goto(program === undefined ? PAGE : linkFor(program));
  await expect(page.locator("#answers > *").first()).toBeAttached();
}

export const editor = (page: Page) => page.locator("#editor .cm-content");
export const cards = (page: Page) => page.locator("#answers .card");
export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole("button", { name, exact: true });

export const settled = (page: Page) => expect(page.locator("#answers")).toHaveAttribute("aria-busy", "false");

export const programText = async (page: Page) =>
  (await page.locator("#editor .cm-line").allTextContents()).join("\n");

export const expectBriefs = (page: Page, briefs: string[]) =>
  expect
    .poll(() =>
      page
        .locator("[data-brief]")
        .evaluateAll((lines) => lines.map((line) => line.getAttribute("data-brief"))),
    )
    .toEqual(briefs);

export async function write(page: Page, program: string) {
  await editor(page).focus();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(program);
}

/** Types at the prompt, and gives the card that the line will have if it is a question. */
export async function ask(page: Page, input: string) {
  const before = await page.locator("#replies > *").count();
  await page.locator("#prompt .cm-content").focus();
  await page.keyboard.insertText(input);
  await button(page, "Answer").click();
  return page.locator("#replies > *").nth(before);
}

/** Chooses an item of a menu that gives a file, and returns the file's name and text. */
export async function downloaded(menu: Locator, item: string) {
  const saving = menu.page().waitForEvent("download");
  await menu.click();
  await button(menu.page().locator(":popover-open"), item).click();
  const file = await saving;
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

export const downloadOf = (card: Locator, format: string) =>
  downloaded(button(card, "Download this answer"), format);

export const place = (page: Page, name: string) =>
  page.locator(`#board[aria-busy=false] [data-place="${name}"]`);

export const expectPosition = (page: Page, position: string) =>
  expect(page.locator("#board")).toHaveAttribute("aria-label", `Board: ${position}`);
