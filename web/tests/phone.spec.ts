// What only a narrow touch screen can get wrong.
import type { Page } from "@playwright/test";
import { FOOLS_MATE, LOSS_AS_BLACK, SCHOLARS_MATE, game } from "./support/games";
import {
  board,
  button,
  expect,
  expectAccessible,
  expectNoOverflow,
  expectPosition,
  region,
  square,
  test,
  type,
} from "./support/test";

async function expectBoardAndVerdict(page: Page): Promise<void> {
  await expect(board(page)).toBeInViewport({ ratio: 0.99 });
  await expect(region(page, "Verdict").locator(".comment")).toBeInViewport({ ratio: 0.99 });
}

test("a tapped move and a tried exercise show the board and the verdict together", async ({ page, servers }) => {
  await page.goto(`/#review/${await servers.review(game("Teacher", "Student", SCHOLARS_MATE))}`);
  await region(page, "Key moments").getByRole("button", { name: "3… Nf6??" }).tap();
  await expectBoardAndVerdict(page);
  await button(page, "Download PGN").scrollIntoViewIfNeeded();
  await expect(button(page, "Download PGN")).toBeInViewport({ ratio: 0.99 });
  await expectNoOverflow(page);

  await servers.player("phone", LOSS_AS_BLACK);
  await page.goto("/#players/phone/homework");
  await expect(region(page, "Verdict")).toContainText("1 of 1");
  await type(page, "a6");
  await expectBoardAndVerdict(page);
  await expectAccessible(page);
});

test("a game is uploaded, and another played, without scrolling sideways", async ({ page }) => {
  await page.goto("/#review");
  await page.getByLabel("PGN").fill(game("A player with a name far too long for a phone", "Student", SCHOLARS_MATE));
  await expectNoOverflow(page);
  await button(page, "Review").tap();
  await expect(region(page, "Key moments")).toContainText("3… Nf6");
  await expectNoOverflow(page);

  await page.getByRole("link", { name: "Play", exact: true }).tap();
  // Until then, the board on the page is still the review's.
  await expect(button(page, "New game")).toBeVisible();
  for (const name of ["e2", "e4"]) {
    const { x, y } = await square(page, name);
    await page.touchscreen.tap(x, y);
  }
  await expectPosition(page, /4P.* w .* 2$/);
  await expect(board(page)).toBeInViewport({ ratio: 0.99 });
  await expect(page.getByRole("status")).toBeInViewport();
  await expectNoOverflow(page);
});

test("a finger drags a piece, and no name in the rating chart is cut off", async ({ page, context }) => {
  await page.goto("/#analyse?moves=e4+d5");
  const touch = await context.newCDPSession(page);
  await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [await square(page, "e4")] });
  await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [await square(page, "d5")] });
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await expectPosition(page, /3P4\S* b/);

  const names = region(page, "What people play").getByRole("button");
  await expect(names).toHaveCount(15);
  expect(await names.evaluateAll((all) => all.filter((name) => name.scrollWidth > name.clientWidth).length)).toBe(0);

  await page.getByLabel("Language").selectOption("de");
  await page.reload();
  await expect(button(page, "Zurücksetzen")).toBeVisible();
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(19, 23, 22)");
});

test("a game far down a list opens with its board in sight, and so does a finding", async ({ page, servers }) => {
  const games = Array.from({ length: 12 }, (_, index) => game("Student", `Rival ${index}`, FOOLS_MATE));
  await servers.player("long", games.join("") + LOSS_AS_BLACK);
  await page.goto("/#players/long?view=games");
  await page
    .getByRole("button", { name: /^White against/ })
    .last()
    .tap();
  await expect(board(page)).toBeInViewport({ ratio: 0.99 });

  await page.goto("/#players/long");
  await region(page, "Accuracy").getByText("As Black").tap();
  await region(page, "Accuracy").getByRole("button", { name: "3… Nf6" }).tap();
  await expect(board(page)).toBeInViewport({ ratio: 0.99 });
});
