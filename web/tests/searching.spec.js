// Long searches, large tables and the comparison.
import { expect } from "@playwright/test";
import { EIGHTY, HARD_5X5, open, paste, press, status, test, tiles } from "./page.js";

const building = (page) => page.getByText("Preparing a table");

test("a hard board gets the large tables, which a stop and another board do not lose", async ({ page }) => {
  await open(page, `board=${EIGHTY}`, "optimal: 80 moves");
  await paste(page, HARD_5X5);
  await page.getByLabel("Build large tables").uncheck();
  await press(page, "Solve");
  await expect(page.getByText("Looked at")).toBeVisible();
  // The small tables would need minutes for this board, and no other may be built now.
  await paste(page, EIGHTY);
  await expect(status(page)).toHaveText("Ready to solve");
  await press(page, "Solve");
  await expect(status(page)).toHaveText("optimal: 80 moves");
  await expect(page.getByLabel("The moves")).toHaveValue(/^[UDLR]{80}$/);
});

test("a build shows its progress, and the page answers meanwhile", async ({ page }) => {
  await page.goto(`index.html?board=${EIGHTY}`);
  await expect(page.getByText("Looked at")).toBeVisible();
  await expect(building(page)).toBeVisible();
  await expect(page.getByRole("progressbar")).toHaveAttribute("value");
  await paste(page, "1 2/0 3");
  await press(page, "Solve");
  await expect(status(page)).toHaveText("optimal: 1 move");
});

test("a large board improves beside its lower bound until it is stopped", async ({ page }) => {
  await open(page, "size=7x7", "Ready to solve");
  await press(page, "Solve");
  const figures = async () =>
    (await status(page).textContent()).replaceAll(",", "").match(/\d+/g).map(Number);
  await expect(status(page)).toHaveText(/^solved: [\d,]+ moves; at least \d+ are needed$/);
  const [first] = await figures();
  await expect.poll(async () => (await figures())[0]).toBeLessThan(Math.min(first, 400));
  await press(page, "Stop");
  await expect(page.getByText("a shorter solution may exist")).toBeVisible();
  const [length, bound] = await figures();
  expect(bound).toBeLessThan(length);
  await page.getByLabel("Step of the solution").fill(String(length));
  expect(await tiles(page)).toBe(Array.from({ length: 49 }, (_, cell) => (cell + 1) % 49).join());
});

test("where memory is short, the search goes on with the small tables", async ({
  playwright,
  launchOptions,
  baseURL,
}) => {
  const args = [...launchOptions.args, "--js-flags=--wasm-max-mem-pages=3000"];
  const browser = await playwright.chromium.launch({ ...launchOptions, args });
  const page = await browser.newPage({ baseURL });
  await page.goto(`index.html?board=${EIGHTY}`);
  await expect(page.getByText("too little memory")).toBeVisible();
  await expect(page.getByText("Looked at")).toBeVisible();
  await press(page, "Stop");
  await expect(status(page)).toHaveText(/^limit: at least [67]\d moves are needed$/);
  await browser.close();
});

test("the searches of a course are set side by side", async ({ page }) => {
  await open(page, "board=7,2,4,5,0,6,8,3,1&goal=first", "optimal: 26 moves");
  await press(page, "Compare searches");
  const rows = page.locator("#lab-rows tr");
  await expect(rows).toHaveCount(11);
  await expect(rows.nth(2).getByRole("cell")).toHaveText(["Depth-first", "none", "77,228", "85,155"]);
  await expect(rows.nth(3)).toContainText("gave up");
  await expect(rows.nth(6).getByRole("cell")).toHaveText(["A*", "Manhattan", "26 (optimal)", "2,471"]);
  await press(page, "Shuffle");
  await expect(rows.first()).toBeHidden();
});

test("a board of one row is solved", async ({ page }) => {
  await open(page, "board=0,1,2,3&size=1x4", "optimal: 3 moves");
});

test("a worker that cannot be loaded gives an error", async ({ page }) => {
  await page.route(/worker.*\.js/, (route) => route.abort());
  await open(page, "", "Ready to solve");
  await press(page, "Solve");
  await expect(status(page)).toHaveText(/could not be started/);
});
