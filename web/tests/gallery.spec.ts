// Every game of the gallery opens, each move of its start can be made by clicks, and the engine replies.
import { expect } from "@playwright/test";
import type { Board, BuiltInGame, Move } from "../src/engine/protocol.ts";
import { button, served, test, visit } from "./support.ts";

const games = await served<BuiltInGame[]>({ op: "gallery" });

/** The engine thinks for 0.1 s here. This allows for a busy machine, and catches a wait for the solver. */
const MILLISECONDS_FOR_A_REPLY = 10_000;

/**
 * Runs in the page, for speed. It makes each move by clicking whatever is on top at the middle of each place of its
 * route, reads what the page says was played, and takes it back.
 */
async function playEach(moves: Move[]): Promise<string[]> {
  const find = (selector: string) => document.querySelector<HTMLElement>(selector);
  const until = async (isDone: () => unknown) => {
    const deadline = performance.now() + 20_000;
    do await new Promise((resolve) => setTimeout(resolve));
    while (!isDone() && performance.now() < deadline);
  };
  const hasMoved = () => find("#restart")?.ariaDisabled === "false";
  const isDrawn = () => find("#board")?.ariaBusy === "false";
  const buttonsOf = (selector: string) => [...document.querySelectorAll<HTMLElement>(`${selector} button`)];
  const played: string[] = [];
  for (const move of moves) {
    for (const name of move.routes[0] ?? []) {
      const target = find(`#board [data-place="${name}"]`) as unknown as SVGGraphicsElement;
      const middle = new DOMPoint(Number(target.dataset.x), Number(target.dataset.y)).matrixTransform(
        target.getScreenCTM() ?? undefined,
      );
      document
        .elementFromPoint(middle.x, middle.y)
        ?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
      await until(() => true);
    }
    const alike = moves.filter(({ result }) => result === move.result).map(({ words }) => words);
    if (!hasMoved())
      buttonsOf(":is(#chooser, #other-moves)")
        .find(({ textContent }) => alike.includes(textContent.replace("Stop here: ", "")))
        ?.click();
    await until(() => true);
    if (!hasMoved()) return [...played, `no move for ${move.words}`];
    await until(isDrawn);
    const words = find("#turn code")?.textContent ?? "";
    played.push(alike.includes(words) ? move.words : words);
    find("#undo")?.click();
    await until(() => !hasMoved() && isDrawn());
  }
  return played;
}

// Each part is a test, so that both of the runner's workers have some.
const PARTS = 4;
test.describe.configure({ mode: "parallel" });

for (let part = 0; part < PARTS; part++) {
  test(`the gallery's games can be played by clicks, part ${part + 1}`, async ({ page }) => {
    test.setTimeout(600_000);
    expect(games.length).toBeGreaterThan(60);
    await page.emulateMedia({ reducedMotion: "reduce" });
    await visit(page);
    await page.selectOption("#time", "0.1");
    for (const { title, program } of games.filter((_, index) => index % PARTS === part)) {
      await test.step(title, async () => {
        await page.selectOption("#right", "Person");
        await button(page, "Gallery").click();
        await page.locator(".tile", { has: page.getByText(title, { exact: true }) }).click();
        await expect(page.locator("#name")).toHaveValue(title);
        await expect(page.locator("#turn")).toContainText("Left to move");
        await page.keyboard.press("Control+.");

        const position = await page.locator("#position").inputValue();
        const game = { position, first: "Left" as const, moves: [] };
        const { moves, unlisted } = await served<Board>({ op: "play", rules: program, game, want: "board" });
        const clickable = new Set(
          moves.filter(({ routes }) => routes.length > 0).map(({ result }) => result),
        );
        expect
          .soft(
            moves.filter(({ result }) => !clickable.has(result)),
            title,
          )
          .toEqual([]);
        expect.soft(unlisted, title).toBe(0);
        const withRoutes = moves.filter(({ routes }) => routes.length > 0);
        expect
          .soft(await page.evaluate(playEach, withRoutes), title)
          .toEqual(withRoutes.map(({ words }) => words));

        await page.selectOption("#left", "Engine");
        await expect(page.locator("#turn")).toContainText("Left played", {
          timeout: MILLISECONDS_FOR_A_REPLY,
        });
        await page.selectOption("#left", "Person");
        await expect(page.locator(".fault")).toHaveCount(0);
      });
    }
  });
}
