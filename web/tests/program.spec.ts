// One program, and answers that do not change under the reader.
import { expect } from "@playwright/test";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { faultOfCrash } from "../src/engine/faults.ts";
import { type Event, instantiate } from "../src/engine/instance.ts";
import {
  ask,
  button,
  cards,
  downloadOf,
  editor,
  expectBriefs,
  expectPosition,
  PAGE,
  programText,
  settled,
  test,
  visit,
  wasm,
  write,
} from "./support.ts";

/** Its heap of n has the value n % (most + 1). The built-in Beads has other values. */
const beads = (most: number) => `game Beads(n) { move for k in 1..${most} if k <= n -> Beads(n - k) }\n`;

/** Its first seven cases are quick, and its eighth never finishes. */
const ENDLESS_TABLE =
  "table outcome(Domineering(grid(if n < 8 then 1 else 12, if n < 8 then n else 12))) for n in 1..9";

test("the first screen is a solved game, from a static host too", async ({ page }) => {
  const server = createServer((_, response) =>
    response.setHeader("content-type", "text/html").end(readFileSync(new URL(PAGE))),
  );
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/upstar.html`);
  await expect(page.locator("#verdict")).toContainText("Whoever starts wins");
  await expect(page.locator("#board [data-place]")).toHaveCount(16);
  await expect(page.locator("td[data-case]").first()).toBeInViewport();
  server.close();
});

test("after an edit, a card's download, cells and explanations keep to its own rules", async ({ page }) => {
  await visit(page, `${beads(1)}grundy(Beads(5))`);
  const card = await ask(page, "table grundy(Beads(n)) for n in 0..3");
  await expect(card.locator("td[data-case]")).toHaveText(["0", "1", "0", "1"]);
  await write(page, `# Only a comment.\n${beads(1)}def other() = 1\ngrundy(Beads(4))`);
  await expectBriefs(page, ["0"]);
  await expect(card.locator(".outdated")).toHaveCount(0);

  await write(page, `${beads(3)}grundy(Beads(3))`);
  await expectBriefs(page, ["3"]);
  await expect(card.locator(".outdated")).toBeVisible();
  expect(await downloadOf(card, "CSV")).toEqual({
    name: "table-grundy-Beads-n-for-n-in-0-3.csv",
    text: "n,grundy(Beads(n))\n0,0\n1,1\n2,0\n3,1\n",
  });
  expect((await downloadOf(card, "LaTeX")).text).toMatch(/^% This is a fragment.*\\begin\{tabular\}/s);
  expect((await downloadOf(card, "SVG")).text).toMatch(/^<svg/);
  await card.locator('td[data-case="2"]').click();
  await button(card, "Explain it").click();
  await expect(page.locator("#replies > *").nth(1)).toContainText("is P");
  await button(card, "Play it").click();
  await expect(page.locator("#verdict")).toContainText("Whoever starts loses");
  await button(page, "Use the present rules").click();
  await expect(page.locator("#verdict")).toContainText("Whoever starts wins");
  await button(card, "Ask again").click();
  await expect(page.locator("#replies > *").nth(2).locator("td[data-case]")).toHaveText(["0", "1", "2", "3"]);
});

test("Stop keeps a table's rows, which download as they are shown, and a question waits its turn", async ({
  page,
}) => {
  await visit(page, `${ENDLESS_TABLE}\n6 * 7`);
  const table = cards(page).first();
  await expect(table.locator("td[data-case]")).toHaveText(["P", "R", "R", "R", "R", "R", "R"]);
  const reply = await ask(page, "1 + 1");
  await expect(reply).toContainText("Waiting for");
  const whileRunning = await downloadOf(table, "CSV");
  await button(table, "Stop").click();
  await expect(table).toContainText("Stopped after 7 of 9 cases");
  await expect(reply.locator(".body")).toHaveText("2");
  await expect(cards(page).nth(1).locator(".body")).toHaveText("42");
  const { text } = await downloadOf(table, "CSV");
  expect(text.split("\n").slice(1, -1)).toEqual(["1,P", "2,R", "3,R", "4,R", "5,R", "6,R", "7,R"]);
  expect(whileRunning.text).toBe(text);

  await button(table, "Run again").click();
  await expect(table).toContainText("positions");
  await page.keyboard.press("Control+.");
  await expect(table).toContainText("Stopped");
});

test("typing a comment stops nothing", async ({ page }) => {
  await visit(page, `${beads(2)}check grundy(Beads(3)) + n > 0 for n in 1..pow(10, 15)`);
  const seconds = async () =>
    Number(/(\d+) s/.exec((await cards(page).locator(".progress").textContent()) ?? "")?.[1]);
  await expect.poll(seconds).toBeGreaterThanOrEqual(3);
  const before = await seconds();
  await editor(page).focus();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("# A comment.\n");
  await expect(page.locator("#editor")).not.toHaveClass("unchecked");
  expect(await seconds()).toBeGreaterThanOrEqual(before);
});

test("a mistake stays where it is, and nothing falls back to a built-in game", async ({ page }) => {
  await visit(page, `${beads(1)}outcome(Nim(3)\ngrundy(Beads(7))\nlet x = 1 // 0\n2 + 2`);
  await expectBriefs(page, ["1", "4"]);
  await expect(page.locator("#answers .error")).toHaveText([/never closed.*Line 2/, /zero.*Line 4/]);
  await expect((await ask(page, "grundy(Beads(7))")).locator(".body")).toHaveText("1");

  await write(page, `${beads(1).replace("move", "mvoe")}grundy(Beads(7))\n2 + 2`);
  await expectBriefs(page, ["4"]);
  await expect(cards(page).nth(1)).toContainText("This needs Beads");
  await expect(await ask(page, "guess grundy(Beads(n)) for n in 0..40")).toContainText("This needs Beads");
  await expect(page.locator("#play .fault")).toContainText("This needs Beads");
  await button(cards(page).first(), "Line 1").click();
  await expect(editor(page)).toBeFocused();
});

test("a definition at the prompt goes into the editor, in the place of any of its name", async ({ page }) => {
  await visit(page, "outcome(Nim(1))\n");
  const card = await ask(page, `# My own.\n${beads(1)}grundy(Beads(5))`);
  await expect(card.locator(".body")).toHaveText("1");
  await expect(page.locator("#defined")).toContainText("Beads");
  expect(await programText(page)).toBe(`outcome(Nim(1))\n\n# My own.\n${beads(1)}`);
  await ask(page, beads(2));
  await expect(card.locator(".outdated")).toBeVisible();
  expect(await programText(page)).toBe(`outcome(Nim(1))\n\n# My own.\n${beads(2)}`);
  await expect((await ask(page, "grundy(Beads(5))")).locator(".body")).toHaveText("2");
  await expect((await ask(page, "_ + 1")).locator(".body")).toHaveText("3");
});

test("a short answer never becomes part of the program", async ({ page }) => {
  await visit(page, "1 + 1\n2 + 2");
  await expectBriefs(page, ["2", "4"]);
  await page.locator("#editor .cm-line").first().click({ clickCount: 3 });
  await page.keyboard.type("7\n");
  await expectBriefs(page, ["7", "4"]);
  expect(await programText(page)).toBe("7\n2 + 2");
});

test("each column of a table has its own position", async ({ page }) => {
  await visit(page, "table outcome(Nim(n)), outcome(Kayles(n) + Nim(1)) for n in 0..3");
  await page.click('td[data-case="2"][data-column="1"]');
  await button(page, "Play it").click();
  await expectPosition(page, "Kayles(2) + Nim(1)");
  await page.click('td[data-case="3"]:not([data-column])');
  await expect(page.locator(".offer code")).toHaveText("Nim(3)");
});

test("the proof of a guess is one click away", async ({ page }) => {
  await visit(page, `${beads(3)}guess grundy(Beads(n)) for n in 0..40`);
  await button(page, "Read the proof").click();
  await expect(page.locator("#replies .mark.holds")).toBeVisible();
  await expect(page.locator("#replies")).toContainText("induction");
});

test("a forgotten guard gets its hint", async ({ page }) => {
  await visit(page, "game Take(n) { move for k in 1..3 -> Take(n - k) }\noutcome(Take(10))");
  await expect(cards(page).locator(".fault")).toContainText(/guard|`?if`? /);
});

test("the prompt has its commands, and can be cleared", async ({ page }) => {
  await visit(page, beads(2));
  await expect(await ask(page, ":help mex")).toContainText("mex(");
  await expect(await ask(page, ":type Beads(2)")).toContainText("game");
  await expect(await ask(page, ":hlep")).toContainText(":help");
  await ask(page, ":play Beads(4)");
  await expectPosition(page, "Beads(4)");
  await button(page, "Clear").click();
  await expect(page.locator("#replies > *")).toHaveCount(0);
  await ask(page, ":games");
  await expect(page.getByRole("dialog", { name: "Gallery" })).toBeVisible();
});

test("too much recursion or memory gives a message and a working page", async ({ page }) => {
  await visit(page, "def depth(n): int = if n == 0 then 0 else 1 + depth(n - 1)\ndepth(190)");
  await expect(page.locator("#answers .body")).toHaveText("190");
  await expect(await ask(page, "depth(5000)")).toContainText("200 nested calls");
  await expect(await ask(page, `${"(".repeat(4000)}1${")".repeat(4000)}`)).toContainText("nested too deeply");
  await expect(await ask(page, "len([list(1..n) for n in 1..100000] + [])")).toContainText("memory limit");
  await expect((await ask(page, "depth(3)")).locator(".body")).toHaveText("3");
});

test("a panic is reported as a fault of upstar, and not as lack of memory", async () => {
  const events: Event[] = [];
  const serve = await instantiate(wasm, (event) => events.push(event));
  // Rust panics when asked to reserve more than half of the address space.
  const encode = TextEncoder.prototype.encode;
  TextEncoder.prototype.encode = () => ({ length: 2 ** 32 - 1 }) as ReturnType<typeof encode>;
  serve({ op: "gallery" });
  TextEncoder.prototype.encode = encode;
  const [fault] = events.flatMap((event) => ("crash" in event ? [faultOfCrash(event.crash)] : []));
  expect(fault?.message).toContain("upstar itself has a fault");
  expect(fault?.notes[0]).toContain("capacity overflow");
});

test("text from a program is never markup", async ({ page }) => {
  const hostile = "<img/src=x/onerror=alert(1)><script>alert(2)</script>&lt;";
  await visit(
    page,
    `# ${hostile}\ngame G(w: text) { require all(s in "${hostile}b" for s in w); move "<" -> ""; show w }\n` +
      `"${hostile}"\nwhy(G("${hostile}"))\ntree(G("<b><i>"))\n` +
      `table w for w in ["${hostile}"]\ngrid("<a>|'&'")\ncheck w == "" for w in ["${hostile}"]\n["${hostile}"][7]`,
  );
  await settled(page);
  await expect(page.locator("#answers .error")).toContainText(hostile);
  await expect(page.locator("#answers .body").first()).toHaveText(hostile);
  await expect(page.locator("#board [data-place]").first()).toBeAttached();
  await page.fill("#name", hostile);
  await button(page, "My games").click();
  await expect(page.locator(".saved .preview")).toContainText(hostile);
  await expect(page.locator("#page :is(img:not(.cm-widgetBuffer), script, b, i, a)")).toHaveCount(0);
});
