// Reading and reaching: the keyboard, a phone, contrast, the editor's help, the manual and the tour.
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import {
  ask,
  button,
  cards,
  editor,
  expectBriefs,
  PHONE,
  programText,
  settled,
  test,
  visit,
  write,
} from "./support.ts";

test("Tab goes from the editor to a table and back, and the board is one stop that keeps no key", async ({
  page,
}) => {
  await visit(page);
  await settled(page);
  await expect(page.locator("#verdict")).toContainText("wins");
  const tabTo = async (key: string, selector: string) => {
    const stops: string[] = [];
    while ((await page.locator(`${selector}:focus`).count()) === 0) {
      await page.keyboard.press(key);
      stops.push(await page.evaluate(() => document.activeElement?.closest("[id]")?.id ?? "nothing"));
      expect(stops.length).toBeLessThan(25);
    }
    return stops;
  };
  await editor(page).focus();
  const stops = await tabTo("Tab", "td");
  expect(stops.filter((id) => id === "board" || id.startsWith("place"))).toEqual(["board"]);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(page.locator(".offer code")).toHaveText('Dominoes("..|..")');
  await tabTo("Shift+Tab", "#editor .cm-content");

  const isCancelled = (init: KeyboardEventInit) =>
    page
      .locator("#board")
      .evaluate(
        (board, init) =>
          !board.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true, cancelable: true })),
        init,
      );
  expect(await isCancelled({ key: "ArrowDown" })).toBe(true);
  for (const init of [{ key: "F5" }, { key: "f", ctrlKey: true }, { key: "ArrowLeft", altKey: true }])
    expect(await isCancelled(init)).toBe(false);
});

for (const viewport of [PHONE, { width: 1280, height: 720 }]) {
  test(`at ${viewport.width} px no cell is hidden or split`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await visit(
      page,
      "table grundy(Wythoff(a, b)) for a in 0..15 for b in 0..15\ntable n * n * n for n in 0..40\n" +
        "table value(Domineering(grid(2, n))), outcome(Domineering(grid(2, n))) for n in 1..7",
    );
    if (viewport === PHONE) await page.click("#tab-answers");
    await settled(page);
    await expect(page.locator("td[data-case]")).toHaveCount(256 + 41 + 14);
    const faulty = () =>
      page.locator("#answers :is(td, th)").evaluateAll((cells) =>
        cells.flatMap((cell) => {
          const [box, card] = [cell, cell.closest(".body")].map((element) =>
            element?.getBoundingClientRect(),
          );
          const words = document.createRange();
          words.selectNodeContents(cell);
          const isSplit = !cell.matches(".long") && words.getBoundingClientRect().height > 26;
          const isHidden = !box || !card || box.right > card.right + 1 || box.right > innerWidth;
          const isSmall = cell.matches("[data-case]") && Math.min(box?.width ?? 0, box?.height ?? 0) < 24;
          return isSplit || isHidden || isSmall ? [cell.textContent] : [];
        }),
      );
    await expect.poll(faulty).toEqual([]);
    await expect(cards(page).nth(1).locator("td[data-case]")).toHaveText(
      [...Array(41).keys()].map((n) => `${n ** 3}`),
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(viewport.width);
  });
}

async function expectAccessible(page: Page, screen: string) {
  const { violations } = await new AxeBuilder({ page })
    .withTags(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"])
    .analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`),
  );
  expect.soft(found, screen).toEqual([]);
}

for (const [colorScheme, viewport] of [
  ["light", { width: 1280, height: 720 }],
  ["dark", PHONE],
] as const) {
  test(`axe finds nothing on any screen, ${colorScheme} at ${viewport.width} px`, async ({ page }) => {
    test.slow();
    const show = (pane: string) => viewport === PHONE && page.click(`#tab-${pane}`);
    const choose = async (name: string) => {
      if (viewport === PHONE) await button(page, "Menu").click();
      await button(page.locator(viewport === PHONE ? ":popover-open" : "#top"), name).click();
    };
    await page.setViewportSize(viewport);
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await visit(page);
    await show("rules");
    await write(
      page,
      "why(Kayles(4))\ntable outcome(Nim(n)) for n in 0..4\ntree(Kayles(6))\ncheck 1 > 2\noops",
    );
    await page.keyboard.press("Control+f");
    await settled(page);
    await expectAccessible(page, "rules");
    await show("play");
    await page.locator("#board[aria-busy=false] [aria-disabled=false]").first().click();
    await expectAccessible(page, "play");
    await show("answers");
    await expect(await ask(page, ":help")).toContainText(":games");
    await expectAccessible(page, "answers");
    await button(page, "Enlarge").last().click();
    await expectAccessible(page, "enlarged");
    await page.keyboard.press("Escape");
    for (const [name, ready] of [
      ["New game", ".tile svg"],
      ["Gallery", ".tile svg"],
      ["Manual", ".page h3"],
      ["My games", ".saved li"],
      ["Share", "dialog input"],
      ["Tour", ".lessons"],
    ] as const) {
      await choose(name);
      await expect(page.locator(ready).first()).toBeVisible();
      await expectAccessible(page, name);
      if (name !== "Tour") await button(page, "Close").click();
    }
    await page.locator(".lessons button").first().click();
    await settled(page);
    await expectAccessible(page, "lesson");
  });
}

test("mistakes are underlined where they stand, and help and completion know the program", async ({
  page,
}) => {
  await visit(page);
  await write(page, '# 😀😀\ndef twice(n) = 2 * n\ndef wrong(n) = ("😀", m)\ndef worse(n) = n + true');
  await expect(page.locator(".cm-lintRange-error").first()).toHaveText("m");
  await expect(page.locator("#answers .error")).toHaveCount(2);
  await expect(page.locator("#answers .error mark").first()).toHaveText("m");

  await write(page, "# Doubles.\ndef twice(n) = 2 * n\n");
  const completeWith = async (key: string) => {
    await page.keyboard.type("twi");
    await expect(page.locator(".cm-tooltip").getByRole("option")).toHaveText("twice(n: int): int");
    // CodeMirror ignores keys in the first moment of a completion, since they were typed without seeing it.
    await page.waitForTimeout(150);
    await page.keyboard.press(key);
  };
  await completeWith("Tab");
  await page.keyboard.type("(");
  await completeWith("Enter");
  await page.keyboard.type("(4)) // 0");
  await expect(page.locator(".cm-lintRange-error")).toContainText("0");
  await page.keyboard.press("Home");
  await page.keyboard.press("F1");
  await expect(page.locator(".help")).toHaveText("def twice(n: int): intDoubles.");

  await page.locator("#prompt .cm-content").focus();
  await completeWith("Tab");
  await page.keyboard.type("(21)\n");
  await expect(page.locator("#replies .body")).toHaveText("42");
});

test("a game that is typed key by key into a blank page is what was typed", async ({ page }) => {
  await visit(page);
  await button(page, "New game").click();
  await button(page, /^Blank/).click();
  await expect(editor(page)).toBeFocused();
  await page.keyboard.type("game Pile(size) {\nmove if size > 0 -> Pile(size - 1)\n}\ngrundy(Pile(3))", {
    delay: 20,
  });
  await expectBriefs(page, ["1"]);
  expect(await programText(page)).toBe(
    "game Pile(size) {\n  move if size > 0 -> Pile(size - 1)\n}\ngrundy(Pile(3))",
  );
});

test("a large tree can be seen at its full size, and zoomed", async ({ page }) => {
  await visit(page, "tree(Kayles(6))");
  await button(page, "Enlarge").click();
  const picture = page.locator("#enlarged svg");
  const width = async () => (await picture.boundingBox())?.width ?? 0;
  const full = Number(await picture.getAttribute("width"));
  expect(await width()).toBeCloseTo(full, -1);
  await button(page, "Zoom in").click();
  await expect.poll(width).toBeGreaterThan(full * 1.2);
});

async function expectPlayable(page: Page) {
  await settled(page);
  await expect(page.locator("#board[aria-busy=false] [aria-disabled=false]").first()).toBeAttached();
  await expect(page.locator(".fault, .mark.fails")).toHaveCount(0);
}

test("on a phone every lesson runs with its board on the first screen, and keeps its edits", async ({
  page,
}) => {
  await page.setViewportSize(PHONE);
  await visit(page);
  await button(page, "Tour").click();
  const count = await page.locator(".lessons button").count();
  await page.locator(".lessons button").first().click();
  for (let lesson = 1; lesson <= count; lesson++) {
    await expect(page.locator("#lesson")).toContainText(`${lesson} of ${count}`);
    await expectPlayable(page);
    await expect(page.locator("#board svg")).toBeInViewport({ ratio: 1 });
    await page.click("#lesson .primary");
  }
  await expect(page.locator("#answers")).toContainText("proved for all n >= 1");

  await button(page, "Tour").click();
  await button(page, "A game of your own").click();
  await page.click("#tab-rules");
  await settled(page);
  const outcomes = () => page.locator("td[data-case]").allTextContents();
  const before = await outcomes();
  const suggested = await page.locator("#lesson code", { hasText: "move" }).textContent();
  await write(page, (await programText(page)).replace("}", `  ${suggested}\n}`));
  await expectPlayable(page);
  expect(await outcomes()).not.toEqual(before);
  await button(page, "Next").click();
  await button(page, "Back").click();
  await page.click("#tab-rules");
  await expect(editor(page)).toContainText(suggested ?? "");
});

test("every template is ready to play", async ({ page }) => {
  await visit(page);
  for (const template of [0, 1, 2]) {
    await button(page, "New game").click();
    await page.locator(".tile").nth(template).click();
    await expectPlayable(page);
  }
});

test("the manual finds a function by its name, its links lead somewhere, and its examples open", async ({
  page,
}) => {
  await visit(page);
  await button(page, "Manual").click();
  const anchors = new Set<string>();
  const links: string[] = [];
  for (const contents of await page.locator(".manual nav > div > :first-child").all()) {
    await contents.click();
    await expect(page.locator(".page h3")).toHaveText((await contents.textContent()) ?? "");
    for (const id of await page.locator(".page [id]").evaluateAll((all) => all.map(({ id }) => id)))
      anchors.add(id);
    const own = await page
      .locator(".page [data-anchor]")
      .evaluateAll((all) => all.map((link) => link.getAttribute("data-anchor")));
    links.push(...own.filter(Boolean).map((anchor) => `manual-${anchor}`));
  }
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !anchors.has(link))).toEqual([]);
  await expect(page.locator(".manual nav")).toContainText(/Formats/i);

  await page.getByRole("searchbox").fill("mex");
  await expect(page.locator(".results strong").first()).toHaveText(/^mex\(/);
  await page.keyboard.press("Enter");
  await expect(page.locator(".page .found")).toBeInViewport();
  await page.getByRole("searchbox").fill("why(Twig(8))");
  await page.keyboard.press("Enter");
  await button(page.locator(".example", { hasText: "why(Twig(8))" }), "Try it").click();
  await expect(page.locator("#answers")).toContainText("Twig(8) is N");
});

test("the gallery can be searched", async ({ page }) => {
  await visit(page);
  await button(page, "Gallery").click();
  await page.getByRole("searchbox").fill("hex");
  await expect(button(page, /^Hex /)).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.locator("#position")).toHaveValue(/^Hex\(/);
  await expect(page.getByRole("dialog")).toBeHidden();
});
