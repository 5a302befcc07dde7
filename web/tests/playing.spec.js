// Playing a solution, and playing by hand.
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { cell, HARDEST_3X3, open, paste, press, status, test, tiles } from "./page.js";

const SOLVED = "1,2,3,4,5,6,7,8,0";

test("a solution is stepped, played, paused and copied", async ({ page }) => {
  await open(page, "board=1,2,3,0,5,6,4,7,8", "optimal: 3 moves");
  for (const [notation, moves] of [
    ["blank", "DRR"],
    ["tile runs", "UL2"],
    ["numbers", "4 7 8"],
  ]) {
    await page.getByLabel("Notation").selectOption(notation);
    await page.locator("#copy-moves").click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(moves);
  }
  for (const button of ["Next", "Next", "Back"]) await press(page, button);
  expect(await tiles(page)).toBe("1,2,3,4,5,6,0,7,8");

  await page.clock.install();
  await open(page, `board=${HARDEST_3X3}`, "optimal: 31 moves");
  await page.clock.pauseAt(Date.now() + 60_000);
  await press(page, "Play");
  await page.clock.runFor(1000);
  await press(page, "Pause");
  await page.clock.runFor(5000);
  await expect(page.getByText("step 3 of 31")).toBeVisible();
  await page.getByLabel("Speed").selectOption("Very fast");
  await press(page, "Play");
  await page.clock.runFor(1000);
  expect(await tiles(page)).toBe(SOLVED);
});

test("hints tell the moves that remain, the best one, and a wasted one", async ({ page }) => {
  await open(page, "", "Ready to solve");
  await paste(page, "1 2 3/0 5 6/4 7 8");
  await page.getByLabel("Show hints").check();
  const hint = page.locator("#hint");
  await expect(hint).toHaveText("Moves left: 3. Best next move: slide 4 up.");
  await cell(page, "5").click();
  await expect(hint).toHaveText("Your last move was wasted. Moves left: 4. Best next move: slide 5 right.");
  await press(page, "Undo");
  await cell(page, "4").click();
  await expect(hint).toHaveText(
    "Your last move was a best one. Moves left: 2. Best next move: slide 7 left.",
  );
  await cell(page, "8").click();
  await expect(status(page)).toHaveText("You reached the goal in 3 slides");
  await page.getByLabel("Count").selectOption("multi-tile");
  await paste(page, "1 2 3/4 5 6/0 7 8");
  await expect(hint).toHaveText("Moves left: 1. Best next move: slide 8 left.");
  await cell(page, "7").click();
  await expect(hint).toContainText("was a best one");
});

test("the keyboard alone arranges and plays", async ({ page }) => {
  await open(page, `board=${SOLVED}`, /^optimal: 0 moves/);
  const keys = async (line) => {
    for (const key of line.split(" ")) await page.keyboard.press(key);
  };
  await keys("Tab ArrowRight ArrowDown ArrowDown ArrowDown");
  expect(await tiles(page)).toBe("1,0,3,4,2,6,7,5,8");
  await expect(page.locator("#spoken")).toHaveText("2 slides down.");
  await keys("Tab Tab Tab Enter Shift+Tab Shift+Tab Shift+Tab Enter ArrowDown ArrowRight Space");
  expect(await tiles(page)).toBe("2,0,3,4,1,6,7,5,8");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, reducedMotion: "reduce" });

  test("a tap slides, with no motion and nothing off the screen", async ({ page }) => {
    await open(page, `board=${HARDEST_3X3}`, "optimal: 31 moves");
    await cell(page, "6").tap();
    expect(await tiles(page)).toBe("8,0,7,2,6,4,3,5,1");
    await expect(page.locator("#board .tile").first()).toHaveCSS("transition-property", "none");
    await press(page, "Compare searches");
    await expect(page.locator("#lab-rows tr")).toHaveCount(11);
    await press(page, "Solve");
    await expect(page.locator("#solution")).toBeVisible();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  });
});

for (const colorScheme of ["light", "dark"]) {
  test(`no state breaks a rule of accessibility in the ${colorScheme} scheme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    for (const query of [`board=${HARDEST_3X3}&only=row`, "board=2,1,3,4,5,6,7,8,0", "board=1,1"]) {
      await open(page, query, /^(optimal|unsolvable|invalid)/);
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    }
  });
}
