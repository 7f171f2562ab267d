import { BEFORE_NF6, HISTORY, LOSS_AS_BLACK } from "./support/games";
import { button, expect, expectAccessible, expectPosition, failOnce, region, test, type } from "./support/test";

test("a coach adds a player, and follows their progress, openings and homework", async ({ page }) => {
  await page.goto("/#players");
  await page.getByLabel("Short id").fill("ana 1");
  await page.getByLabel("Rating", { exact: true }).fill("1000");
  await page.getByLabel("Names as their games spell them").fill("Student\nA. Student");
  await button(page, "Save").click();
  const repertoire = { name: "study.pgn", mimeType: "text/plain", buffer: Buffer.from("1. e4 e5 2. Bc4 Nf6 *") };
  await region(page, "Black repertoire").getByLabel("Choose files").setInputFiles(repertoire);
  await expect(region(page, "Black repertoire")).toContainText("Positions: 5");
  await expectAccessible(page);
  await page.getByLabel("Add games, as PGN").fill(HISTORY);
  await button(page, "Review").click();
  await expect(button(page, "Erase")).toBeVisible();

  await page.getByRole("link", { name: "Players" }).click();
  await page.getByRole("row", { name: "ana 1" }).getByRole("link").click();
  await expect(page.getByRole("img", { name: /^Accuracy over time.*Mar 3, 2025.*Apr 14, 2025/ })).toBeVisible();
  await expect(region(page, "What to work on")).toBeVisible();
  await expectAccessible(page);
  await region(page, "Tactics allowed").getByRole("button", { name: "3… Nf6" }).first().click();
  await expectPosition(page, BEFORE_NF6);
  await page.reload();
  await expect(region(page, "Verdict")).toContainText("Qxf7#");
  await page.goBack();

  await button(page, "Games").click();
  await expect(button(page, "Black against Teacher")).toBeVisible();
  await page.getByLabel("From").fill("2025-04-01");
  await expect(button(page, "White against Teacher")).toBeVisible();
  await expect(button(page, "Black against Teacher")).toBeHidden();
  await page.getByLabel("From").fill("");

  await button(page, "Openings").click();
  await button(page, "As Black").click();
  await button(page, "1. e4").click();
  await expect(button(page, "1… e5")).toBeVisible();
  await button(page, "2… Nc6 instead of Nf6").click();
  await expectPosition(page, /2B1P3\S* b/);
  await expectAccessible(page);

  await button(page, "Homework").click();
  await button(page, "3… Nf6").click();
  await expectPosition(page, BEFORE_NF6);
});

test("homework: a failed request, a wrong move with its reason, a hint, and an end", async ({ page, servers }) => {
  await servers.player("solver", LOSS_AS_BLACK);
  await page.goto("/#players/solver/homework");
  await expectPosition(page, BEFORE_NF6);
  const verdict = region(page, "Verdict");
  await failOnce(page, "**/attempts");
  await type(page, "a6");
  await button(page, "Retry").click();
  await expect(verdict.locator(".reason")).toContainText("Qxf7#");
  await expect(verdict).toContainText("Due again");
  await button(page, "Try again").click();
  await button(page, "Hint").click();
  await expect(verdict.locator(".lead")).toBeVisible();
  await button(page, "Solution").click();
  await expect(verdict.getByRole("heading", { name: "Solution" })).toBeVisible();
  await button(page, "Next").click();
  await expect(page.getByRole("status")).toHaveText("Solved at the first attempt: 0 of 1.");
});
