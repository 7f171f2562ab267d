import { readFileSync } from "node:fs";
import { BEFORE_NF6, BOTH_ERR, MARKUP, SCHOLARS_MATE, game } from "./support/games";
import { button, expect, expectAccessible, expectPosition, failOnce, region, test, type } from "./support/test";

const LONG_NAME = "Maximiliana ".repeat(12).trim();
let review = "";

test.beforeAll(async ({ servers }) => {
  review = await servers.review(game("Teacher", MARKUP, SCHOLARS_MATE) + game("Teacher", LONG_NAME, BOTH_ERR));
});

test("a mistake: arrows on the position before it, its reason's line, the keys and a reload", async ({ page }) => {
  await page.goto(`/#review/${review}?game=1&side=black`);
  await expect(page.getByRole("cell", { name: MARKUP })).toBeVisible();
  await expect(page.locator("img")).toHaveCount(0);
  const verdict = region(page, "Verdict");
  await button(page, "3… Nf6??").click();
  await expectPosition(page, BEFORE_NF6);
  const arrows = page.locator(".cg-shapes > g line");
  await expect(arrows).toHaveCount(2);
  await button(page, "Flip the board").click();
  await expect(arrows).toHaveCount(2);
  await expect(page.getByRole("list", { name: "Arrows" })).toContainText(/Played: Nf6\s+Better: \w+/);
  await expect(verdict.locator(".reason").first()).toContainText("Qxf7#");
  await expectAccessible(page);

  await button(page, "Play this line").click();
  await expectPosition(page, /^r1bqkb1r\/pppp1Qpp/);
  await expect(page.locator("square.check")).toBeVisible();
  await page.keyboard.press("Escape");
  await expectPosition(page, BEFORE_NF6);

  await page.mouse.click(2, 300);
  await page.keyboard.press("ArrowLeft");
  await expect(verdict.getByRole("heading", { level: 2 })).toHaveText("3. Qh5");
  await expect(page).toHaveURL(/ply=5/);
  await page.reload();
  await expect(verdict.getByRole("heading", { level: 2 })).toHaveText("3. Qh5");
  await page.getByRole("img", { name: "Evaluation graph" }).click({ position: { x: 70, y: 20 } });
  await expect(verdict.getByRole("heading", { level: 2 })).toHaveText("1. e4");

  await page.getByRole("main").getByRole("link", { name: "Analyse" }).click();
  await expect(region(page, "Engine")).toContainText("Black to move");
});

test("retry: one side's mistakes, a count, hints, verdicts, Next and an end", async ({ page }) => {
  await page.goto(`/#review/${review}?game=2&mode=retry`);
  await page.getByRole("button", { name: /^Maximiliana.*\(2\)$/ }).click();
  const verdict = region(page, "Verdict");
  await expect(verdict).toContainText(/1 of 2\s+Black to move/);
  await expect(page.locator(".orientation-black")).toBeVisible();
  await type(page, "a6");
  await expect(verdict).toContainText(/a6 is the move of the game.*Qxf7#/s);
  await button(page, "Try again").click();
  await failOnce(page, "**/v1/explain");
  await type(page, "h6");
  await button(page, "Retry").click();
  await expect(verdict).toContainText("There is a better move than h6");
  await expectAccessible(page);
  await button(page, "Next").click();

  await expect(page).toHaveURL(/ply=8/);
  await button(page, "Hint").click();
  await expect(verdict).toContainText("Look at");
  await button(page, "Hint").click();
  const hint = page.getByText(/^Play \S+\.$/);
  await type(page, (await hint.innerText()).slice("Play ".length, -1));
  await expect(verdict).toContainText("Right");
  await button(page, "Next").click();
  await expect(page.getByRole("status")).toHaveText("Solved at the first attempt: 1 of 2.");

  await button(page, "Teacher (1)").click();
  await type(page, "Qxf7");
  await expect(verdict).toContainText("Right: Qxf7# is a good move.");
});

test("a report: a long name, a failure alone, a finding's position, and the download", async ({ page }) => {
  await page.goto(`/#review/${review}?view=report`);
  await expect(region(page, "Accuracy")).toContainText("As White");
  await failOnce(page, "**/v1/reports");
  await page.getByRole("combobox", { name: "Player" }).selectOption({ index: 2 });
  await expect(page.getByRole("alert")).toContainText("The server did not answer.");
  await expect(region(page, "Accuracy")).toHaveCount(0);
  await button(page, "Retry").click();
  await expect(region(page, "Accuracy")).toContainText("As Black");
  await expectAccessible(page);

  await region(page, "Tactics allowed").getByRole("button", { name: "4… b6" }).first().click();
  await expect(region(page, "Verdict").getByRole("heading", { level: 2 })).toHaveText("4… b6");
  await page.goBack();
  await expect(page.getByRole("combobox", { name: "Player" })).toHaveValue(/^Maximiliana/);
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download PGN").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain("[%eval #1]");
});
