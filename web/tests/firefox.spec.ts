// The main paths in Firefox. Playwright drives only its own build of that, so Puppeteer drives the system's.
import { expect, test } from "@playwright/test";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { onPath } from "../playwright.config.ts";
import { PAGE } from "./support.ts";

test("Firefox writes, plays, stops, downloads, shares and keeps", async () => {
  test.setTimeout(300_000);
  const downloads = mkdtempSync(join(tmpdir(), "upstar-"));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox"),
    defaultViewport: { width: 1280, height: 720 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": downloads },
  });
  try {
    const page = await browser.newPage();
    const errors: unknown[] = [];
    page.on("pageerror", (error) => errors.push(error));
    const textOf = (selector: string) =>
      page.$$eval(selector, (all) => all.map(({ textContent }) => textContent).join(" "));
    const expectText = (selector: string, text: string) =>
      expect.poll(() => textOf(selector)).toContain(text);
    const click = (selector: string) => page.locator(selector).click();

    await page.goto(PAGE);
    await expectText("#verdict", "Whoever starts wins");
    await click("#board [aria-disabled=false]");
    await click("#board [aria-disabled=false]:not([data-place$='0,0'])");
    await expectText("#turn", "Right played");

    await click("#editor .cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type(
      "game Pile(n) {\nmove if n > 0 -> Pile(n - 1)\n}\ntable grundy(Pile(n)) for n in 1..3\nvalue(Cram(grid(9, 9)))\n1 +* 2",
    );
    await expectText("td[data-case]", "1 0 1");
    await expectText("#answers .error", "Line 6");
    await expectText("#answers .progress", "positions");
    await click("#stop");
    await expectText("#answers", "Stopped");

    await click("#answers [aria-label='Download this answer']");
    await click(":popover-open ::-p-text(CSV)");
    const file = join(downloads, "table-grundy-Pile-n-for-n-in-1-3.csv");
    await expect(() => expect(readFileSync(file, "utf8")).toBe("n,grundy(Pile(n))\n1,1\n2,0\n3,1\n")).toPass({
      timeout: 30_000,
    });

    await click("#prompt .cm-content");
    await page.keyboard.type(":play Hex(grid(7, 7))\n");
    await expectText("#verdict", "Not solved");
    await click("#board [aria-disabled=false]");
    await expectText("#turn", "Right played");

    await click("#top ::-p-text(Share)");
    const link = () => page.$eval("dialog input", (field) => field.value);
    await expect.poll(link).toContain("#game=");
    const shared = await link();
    await page.reload();
    await expectText("#saved", "Saved in this browser");
    await expectText("td[data-case]", "1 0 1");

    await page.goto("about:blank");
    await page.goto(shared);
    await expectText("#turn", "Right played");
    await page.goto("about:blank");
    await page.goto(shared.slice(0, -1));
    await expectText("#notice", "damaged");
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
    rmSync(downloads, { recursive: true });
  }
});
