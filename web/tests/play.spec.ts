import {
  button,
  drag,
  expect,
  expectAccessible,
  expectPosition,
  failOnce,
  hold,
  region,
  test,
  type,
} from "./support/test";

test("against a rating: a failed reply, a doubled move, a reload and a take-back", async ({ page }) => {
  await page.goto("/#play");
  await failOnce(page, "**/v1/play");
  await drag(page, "e2", "e4");
  await button(page, "Retry").click();
  await expectPosition(page, /4P.* w .* 2$/);

  const release = await hold(page, "**/v1/play");
  await type(page, "bxc4");
  await expect(page.getByRole("alert")).toHaveText("bxc4 is not a legal move here.");
  await page.getByRole("textbox", { name: "Move" }).fill("Ngf3");
  await button(page, "Play the move").dblclick();
  await expect(page.getByRole("status")).toHaveText("Rated 1400 is thinking…");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(page).toHaveURL(/g1f3/);
  await page.reload();
  release();
  await expectPosition(page, /5N2.* w .* 3$/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Players" }).click();
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await button(page, "Take back").click();
  await expectPosition(page, / w .* 2$/);
});

test("taking Black turns the board and waits for Start, and two models can be paused", async ({ page }) => {
  await page.goto("/#play");
  await button(page, "Play Black").click();
  await expect(page.locator(".orientation-black")).toBeVisible();
  await expect(page.getByRole("status")).toHaveText("Ready to start");
  await button(page, "Start").click();
  await expect(page.getByRole("status")).toHaveText("Black to move");

  await page.getByRole("combobox", { name: "Black" }).selectOption("classic");
  await expect(page.getByRole("status")).toHaveText("Paused");
  await button(page, "Start").click();
  await expect(page.getByRole("button", { name: /^2\. / })).toBeVisible();
  await button(page, "Pause").click();
  await expect(page.getByRole("status")).toHaveText("Paused");
});

test("two people: a draw claimed, a new game, a mate and its review", async ({ page }) => {
  await page.goto("/#play?black=person&moves=Nf3+Nf6+Ng1+Ng8+Nf3+Nf6+Ng1");
  await expect(page.getByRole("status")).toHaveText("Black to move");
  await expect(button(page, "Claim a draw")).toBeHidden();
  await type(page, "Ng8");
  await button(page, "Claim a draw").click();
  await expect(page.getByRole("status")).toHaveText("Draw by repetition.");

  await button(page, "New game").click();
  await button(page, "Yes").click();
  await type(page, "f3", "e7e5", "g4", "qh4");
  await expect(page.getByRole("status")).toHaveText("Checkmate: Black wins.");
  await button(page, "Review this game").click();
  await expect(region(page, "Key moments")).toContainText("2. g4");
});
