// The board: clicks, hints, the opponent, and setting up a position.
import { expect, type Page } from "@playwright/test";
import { button, editor, expectPosition, place, test, visit, write } from "./support.ts";

const OWN = "game Own(n) { move take for k in 1..3 if k <= n -> Own(n - k) }\n";

async function setUp(page: Page, position: string) {
  await page.fill("#position", position);
  await page.press("#position", "Enter");
  await expect(page.locator("#board[aria-busy=false]")).toBeVisible();
}

const marked = (page: Page, mark: string) =>
  expect.poll(() =>
    page.locator(`.marks circle.${mark}`).evaluateAll((all) => all.map((circle) => circle.dataset.at).sort()),
  );

test("clicks make the move that was meant, and no sooner", async ({ page }) => {
  await visit(page, `${OWN}outcome(Own(7))`);
  await page.selectOption("#right", "Person");
  for (const [position, clicks, result] of [
    ["Own(7)", "0.c0,5", "Own(5)"],
    ["Nim(3) + Nim(3)", "1.c0,1", "Nim(3) + Nim(1)"],
    ["Wythoff(3, 5)", "0.c0,1 1.c0,3", "Wythoff(1, 3)"],
    ["Wythoff(3, 5)", "0.c0,1 0.c0,1", "Wythoff(1, 5)"],
    ["Kayles(7)", "0.c0,3 0.c0,2", "Kayles(2) + Kayles(3)"],
    ["Domineering(grid(3, 2))", "0.c2,1 0.c1,1", 'Domineering("..|.#|.#")'],
    ['Amazons("x..|..o")', "0.c0,0 0.c0,2 0.c0,0", 'Amazons("#.x|..o")'],
    ["ConnectFour(grid(3, 2))", "0.c0,1", 'ConnectFour("..|..|.x", 4)'],
    ["Chomp(3, 3)", "0.c1,1", "ChompBar([3, 1, 1])"],
    ['Konane("xo.o.")', "0.c0,0 0.c0,4", 'Konane("....x")'],
    ["DotsAndBoxes(1, 1)", "0.c0,0 0.c0,2", 'Dots("+#+|._.|+.+")'],
    ["ArcKayles(path(4))", "0.v1 0.v0", "ArcKayles(graph([(2, 3)]))"],
    ["NodeKayles(path(4))", "0.v0", "NodeKayles(graph([(2, 3)]))"],
  ] as const) {
    await setUp(page, "0");
    await setUp(page, position);
    for (const name of clicks.split(" ")) {
      await expect(page.locator("#turn")).toContainText("Left to move");
      await place(page, name).click();
    }
    await expectPosition(page, result);
  }
});

test("the next clicks are shown, a choice appears beside the pointer, and a drag is two clicks", async ({
  page,
}) => {
  await visit(page, "outcome(Kayles(7))");
  await page.selectOption("#right", "Person");
  await place(page, "0.c0,3").click();
  await marked(page, "next").toEqual(["0.c0,2", "0.c0,4"]);
  const [pin, menu] = [
    await place(page, "0.c0,3").boundingBox(),
    await page.locator("#chooser").boundingBox(),
  ];
  expect(Math.abs((menu?.y ?? 0) - (pin?.y ?? 1000))).toBeLessThan(80);
  await page.locator("#chooser button").click();
  await expectPosition(page, "Kayles(3) + Kayles(3)");

  await setUp(page, 'Clobber("xo|ox")');
  await place(page, "0.c0,0").dragTo(place(page, "0.c1,0"));
  await expectPosition(page, 'Clobber(".o|xx")');
});

test("a hint and the overlay light only winning places, and the keyboard plays a whole turn", async ({
  page,
}) => {
  await visit(page, `${OWN}outcome(Own(7))`);
  await expect(page.locator("#turn")).toContainText("Left to move");
  await page.click("#hint");
  await expect(page.locator("#turn")).toContainText("Hint: take 3 wins.");
  await marked(page, "hinted").toEqual(["0.c0,4"]);
  await page.check("#overlay");
  await marked(page, "good").toEqual(["0.c0,4"]);
  await page.focus("#board");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expectPosition(page, "Own(4)");
  await expect(page.locator("#turn")).toContainText("Every move loses");
  await expect(page.locator("#board")).toBeFocused();
  await page.click("#hint");
  await expect(page.locator("#turn")).toContainText("Every move loses");
  await marked(page, "hinted").toEqual([]);
  await page.click("#undo");
  await expectPosition(page, "Own(7)");
});

test("a match outlasts a comment, a passing mistake, and a look at Set up", async ({ page }) => {
  await visit(page, `${OWN}outcome(Own(9))`);
  await page.selectOption("#right", "Person");
  await place(page, "0.c0,8").click();
  const expectUnderWay = async () => {
    await expect(page.locator("#editor")).not.toHaveClass("unchecked");
    await expectPosition(page, "Own(8)");
    await expect(page.locator("#turn")).toContainText("Right to move");
  };
  await expectUnderWay();
  await page.click("#editing");
  await page.click("#editing");
  await expectUnderWay();
  await editor(page).focus();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("# A comment.\n");
  await expectUnderWay();
  await page.keyboard.insertText("x");
  await expect(page.locator("#play .fault")).toContainText("This needs Own");
  await page.keyboard.press("Backspace");
  await expectUnderWay();
  await page.click("#undo");
  await expectPosition(page, "Own(9)");

  await place(page, "0.c0,8").click();
  await write(page, `${OWN.replace("1..3", "2..3")}outcome(Own(9))`);
  await expectPosition(page, "Own(9)");
});

test("the engine replies in a game that is too large to solve, and calls its estimate one", async ({
  page,
}) => {
  await visit(page, "# Play: Hex(grid(7, 7))\noutcome(Hex(grid(7, 7)))");
  await expect(page.locator("#verdict")).toContainText(/Not solved.*simulated/);
  await expect(page.locator("#verdict .outcome")).toHaveCount(0);
  await place(page, "0.c3,3").click();
  await expect(page.locator("#turn")).toContainText("Right played");
  await page.click("#hint");
  await expect(page.locator("#turn")).toContainText("looks best in simulated games");

  await page.selectOption("#left", "Engine");
  await page.keyboard.press("Control+.");
  await expect(page.locator("#turn")).toContainText("is paused");
  const paused = (await page.locator("#board").getAttribute("aria-label")) ?? "";
  await page.selectOption("#time", "0.1");
  await page.waitForTimeout(1500);
  await expect(page.locator("#board")).toHaveAttribute("aria-label", paused);
  await button(page, "Resume").click();
  await expect(page.locator("#turn")).toContainText(/(Left|Right) wins\./, { timeout: 90_000 });
});

test("a scoring game keeps its score, and Why? counts the points so far beside the board", async ({
  page,
}) => {
  await visit(page, "outcome(Coins([1, 5, 2]))");
  await expect(page.locator("#verdict")).toContainText(
    /If Left starts: Right wins by 2.*If Right starts: Left wins by 2/,
  );
  await page.selectOption("#right", "Person");
  await place(page, "0.c0,2").click();
  await expect(page.locator("#turn")).toContainText("So far Left leads by 2");
  await page.click("#explain");
  // Right takes the 5, and Left the 1.
  await expect(page.locator("#explanation")).toContainText(/Right wins by 2|[-−]2/);
  await expect(page.locator("#board svg")).toBeInViewport({ ratio: 1 });
});

test("Set up changes a board and its size, shows the value, and can be undone", async ({ page }) => {
  await visit(page, "outcome(Domineering(grid(2, 2)))");
  await page.click("#editing");
  await expect(page.locator("#verdict")).toContainText("Its value is +-1.");
  await place(page, "0.c1,1").click();
  await expect(page.locator("#position")).toHaveValue('Domineering("..|.#")');
  await expect(page.locator("#verdict")).toContainText("Its value is *.");
  await button(page, "Add a row").click();
  await expectPosition(page, 'Domineering("..|.#|..")');
  await page.click("#undo");
  await page.click("#undo");
  await expectPosition(page, 'Domineering("..|..")');

  await setUp(page, 'stalk("lrl")');
  await place(page, "0.e1").click({ force: true });
  await button(page, "Cut this edge").click();
  await expectPosition(page, "Hackenbush(graph([(0, 1, 'l')]))");
});

test("the board opens on a position that has moves, under the question's own convention", async ({
  page,
}) => {
  await visit(page, "grundy(Kayles(pow(10, 15)))\noutcome(Nim(0))\nmisere(Nim(1))");
  await expect(page.locator("#position")).toHaveValue("misere_play(Nim(1))");
  await expect(page.locator("#verdict")).toContainText("Whoever starts loses");
});

test("a verdict that rests on an assumption says so", async ({ page }) => {
  const rules = "game G(n) { move for k in 1..2 if k <= n -> G(n - k); assume split G(n) }";
  await visit(page, `${rules}\noutcome(G(3))`);
  await expect(page.locator("#verdict")).toHaveText(/Whoever starts loses.*This rests on an assume line\./);
  await expect(page.getByText("This answer assumes").first()).toBeVisible();
});
