// Work that cannot be lost or silently changed.
import { expect, type Page } from "@playwright/test";
import { readFileSync } from "node:fs";
import {
  button,
  downloaded,
  editor,
  expectBriefs,
  expectPosition,
  linkFor,
  PAGE,
  place,
  programText,
  test,
  visit,
  write,
} from "./support.ts";

/** A file that the first release of the page wrote. */
const ofVersion1 = (name: string) => readFileSync(new URL(`version_1/${name}`, import.meta.url), "utf8");
const PROGRAM_OF_VERSION_1 =
  "# Échecs (100%) 😀 + & 'it' #!\ngame Tas(n) {\n  move for k in 1..3 if k <= n -> Tas(n - k)\n}\ngrundy(Tas(2 * 5))\n";

async function savedNames(page: Page) {
  await button(page, "My games").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  const names = await page
    .locator(".saved input")
    .evaluateAll((all) => all.map((name) => (name as HTMLInputElement).value));
  await page.keyboard.press("Escape");
  return names;
}

async function sharedLink(page: Page) {
  await button(page, "Share").click();
  const field = page.getByRole("textbox", { name: "Link" });
  await expect(field).toHaveValue(/#game=/);
  return field.inputValue();
}

test("work survives a reload and a second tab, and Back returns from a link", async ({ page, context }) => {
  await visit(page);
  await write(page, "111 + 1");
  await expect(page.locator("#saved")).toHaveText("Saved in this browser");
  await page.reload();
  await expectBriefs(page, ["112"]);

  const second = await context.newPage();
  await visit(second);
  await write(second, "222 + 2");
  await expectBriefs(page, ["224"]);

  await second.goto(linkFor("333 + 3"));
  await expectBriefs(second, ["336"]);
  await second.goBack();
  await expectBriefs(second, ["224"]);
  await second.goForward();
  await expectBriefs(second, ["336"]);
  await write(second, "444 + 4");
  await expect(second).toHaveURL(PAGE);
  await second.reload();
  await expectBriefs(second, ["448"]);
  await page.reload();
  await expectBriefs(page, ["224"]);
  expect(await savedNames(page)).toEqual(["444 + 4", "222 + 2"]);
});

test("a board that was set up, and its match, outlast another game, Back and a reload", async ({ page }) => {
  await visit(page, "outcome(Domineering(grid(2, 2)))");
  await page.selectOption("#right", "Person");
  await page.click("#editing");
  await button(page, "Add a row").click();
  await page.click("#editing");
  await place(page, "0.c0,0").click();
  await place(page, "0.c1,0").click();
  const position = 'Domineering("#.|#.|..")';
  await expectPosition(page, position);
  await expect(page.locator("#saved")).toHaveText("Saved in this browser");

  await button(page, "Tour").click();
  await page.locator(".lessons button").first().click();
  await expectPosition(page, "Bricks(7)");
  await page.goBack();
  await expectPosition(page, position);
  await page.reload();
  await expect(page.locator("#turn")).toContainText("Right played");
  await page.click("#undo");
  await expectPosition(page, 'Domineering("..|..|..")');
  expect(await savedNames(page)).toHaveLength(1);
});

test("saved work of version 1 opens whole, beside entries that are damaged", async ({ page, context }) => {
  await visit(page);
  await page.evaluate(
    (stored) => Object.assign(localStorage, JSON.parse(stored), { "upstar.1.game.3-4": "{" }),
    ofVersion1("storage.json"),
  );
  const later = await context.newPage();
  await visit(later);
  await expectBriefs(later, ["2"]);
  expect(await programText(later)).toBe(PROGRAM_OF_VERSION_1);
  await write(later, "1");
  expect(await savedNames(later)).toEqual(["1"]);
});

test("a link of version 1 opens whole", async ({ page }) => {
  await page.goto(PAGE + ofVersion1("link.txt").trim());
  await expectBriefs(page, ["2"]);
  expect(await programText(page)).toBe(PROGRAM_OF_VERSION_1);
  await page.goto(`${PAGE}#src=%E2%8`);
  await expect(page.getByRole("alert")).toContainText("damaged");
});

test("a shared link carries any text and the board, and a damaged one runs nothing", async ({
  page,
  context,
}) => {
  const program = `# 100% é 😀 + & #\n${"# Much the same.\n".repeat(20)}outcome(Nim(5))\ncheck 1 == 10`;
  await visit(page, program);
  await page.selectOption("#right", "Person");
  await page.click("#all-moves summary");
  await page.locator("#all-moves button", { hasText: "2" }).first().click();
  await expect(page.locator("#turn")).toContainText("Right to move");
  const position = (await page.locator("#board").getAttribute("aria-label"))?.replace("Board: ", "") ?? "";
  const link = await sharedLink(page);
  expect(link.length - PAGE.length).toBeLessThan(program.length);

  const other = await context.newPage();
  await other.goto(link);
  await other.selectOption("#right", "Person");
  expect(await programText(other)).toBe(program);
  await other.click("#undo");
  await expectPosition(other, "Nim(5)");
  expect(position).not.toBe("Nim(5)");

  const middle = link.length - 40;
  const changed = link.slice(0, middle) + (link[middle] === "A" ? "B" : "A") + link.slice(middle + 1);
  for (const damaged of [link.slice(0, -1), link.slice(0, -2), link.slice(0, -30), changed]) {
    const fresh = await context.newPage();
    await fresh.goto(damaged);
    await expect(fresh.getByRole("alert")).toContainText("damaged");
    expect(await programText(fresh)).not.toContain("check");
    await fresh.close();
  }
});

test("a game that was pasted over can be restored, and a copy leaves the original alone", async ({
  page,
}) => {
  const [first, second] = ["First", "Second"].map(
    (name) => `game ${name}(n) { move if n > 0 -> ${name}(n - 1) }`,
  );
  await visit(page);
  await write(page, first ?? "");
  await page.keyboard.type(" # mine");
  await write(page, second ?? "");
  await button(page, "My games").click();
  await page.getByText("Earlier versions").click();
  await button(page, "Restore").first().click();
  await expect(editor(page)).toHaveText(`${first} # mine`);

  await page.click("#file-menu");
  await button(page, "Save a copy").click();
  await write(page, "3");
  expect(await savedNames(page)).toEqual(["First (copy)", "First"]);
  await button(page, "My games").click();
  await expect(page.locator(".saved li").nth(1)).toContainText("Second");
});

test("deleting the open game says so, and keeps the focus in the dialog", async ({ page }) => {
  await visit(page);
  await write(page, "1 + 1");
  await button(page, "My games").click();
  await button(page, "Delete").click();
  await button(page, "Delete for good").click();
  await expect(page.locator("dialog :focus")).toHaveCount(1);
  await page.keyboard.press("Escape");
  await expect(page.locator("#saved")).toHaveText("Deleted from this browser");
  await expect(button(page, "My games")).toBeFocused();
  expect(await savedNames(page)).toEqual([]);
});

test("with the storage full, the page warns, asks before it drops work, and later saves it once", async ({
  page,
}) => {
  await visit(page);
  await write(page, "1 + 1");
  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1;) {
      try {
        localStorage.setItem(`filler ${key++}`, "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  const longer = `# ${"A long comment. ".repeat(20)}\n2 + 2`;
  await write(page, longer);
  await expect(page.locator("#rules [role=alert]")).toContainText("not being saved");
  await button(page, "Tour").click();
  await page.locator(".lessons button").first().click();
  await expect(page.getByRole("dialog")).toContainText("Your work is not saved");
  await button(page, "Stay here").click();
  expect(await programText(page)).toBe(longer);

  await page.evaluate(() => localStorage.removeItem("filler 0"));
  await write(page, "3 + 3");
  await expect(page.locator("#saved")).toHaveText("Saved in this browser");
  expect(await savedNames(page)).toEqual(["3 + 3"]);
});

test("a file keeps its name and its text, and a game can be renamed", async ({ page }) => {
  const open = (name: string, buffer: Buffer) =>
    page.setInputFiles("#file", { name, mimeType: "text/plain", buffer });
  await visit(page);
  await open("Échecs.cgt", Buffer.from("\ufefftable n * n\r\n  for n in 1..2\r\n"));
  await expect(page.locator("td[data-case]")).toHaveText(["1", "4"]);
  expect(await downloaded(page.locator("#file-menu"), "Download")).toEqual({
    name: "Échecs.cgt",
    text: "table n * n\n  for n in 1..2\n",
  });
  await open("b.cgt", Buffer.from("\ufeff6 * 7", "utf16le"));
  await expect(page.locator("#answers .body")).toHaveText("42");
  await page.fill("#name", "The answer");
  await page.keyboard.press("Enter");
  await open("c.cgt", Buffer.from('# mis\xe8re\n"caf\xe9"', "latin1"));
  await expect(page.locator("#answers .error")).toContainText("UTF-8");
  expect(await savedNames(page)).toEqual(["c", "The answer", "Échecs"]);
});
