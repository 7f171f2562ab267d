import {
  button,
  confirm,
  drag,
  expect,
  expectAccessible,
  expectPosition,
  failOnce,
  hold,
  link,
  region,
  test,
  type,
} from "./support/test";

test(
  "against a rating: a failed reply, a doubled move, a reload and a take-back",
  { tag: "@desktop" },
  async ({ page }) => {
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
  },
);

test("taking Black turns the board and waits for Start, and two computers stop at Pause and at Back", async ({
  page,
}) => {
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

  await confirm(page, "New game");
  await button(page, "Start").click();
  await expect(page.getByRole("button", { name: /^1\. / })).toBeVisible();
  await page.goBack();
  await expect(page.getByRole("status")).toHaveText("Paused");
  await expect(page.getByRole("button", { name: /^2\. / })).toBeVisible();
});

test("two people: a draw claimed, a new game, a mate and its review", async ({ page }) => {
  await page.goto("/#play?black=person&moves=Nf3+Nf6+Ng1+Ng8+Nf3+Nf6+Ng1");
  await expect(page.getByRole("status")).toHaveText("Black to move");
  await expect(button(page, "Claim a draw")).toBeHidden();
  await type(page, "Ng8");
  await button(page, "Claim a draw").click();
  await expect(page.getByRole("status")).toHaveText("Draw by repetition.");

  await confirm(page, "New game");
  await type(page, "f3", "e7e5", "g4", "qh4");
  await expect(page.getByRole("status")).toHaveText("Checkmate: Black wins.");
  await button(page, "Review this game").click();
  await expect(region(page, "Key moments")).toContainText("2. g4");
});

test("the arrow keys step after a move, and a lost game keeps its sides", { tag: "@firefox" }, async ({ page }) => {
  await page.goto("/#play");
  const black = page.getByRole("combobox", { name: "Black" });
  await black.focus();
  await black.selectOption("1000");
  await drag(page, "e2", "e4");
  await expectPosition(page, / w .* 2$/);
  await page.keyboard.press("ArrowLeft");
  await expect(page.getByRole("status")).toHaveText("Black to move (an earlier position)");
  await expect(black).toHaveValue("1000");

  await confirm(page, "Resign");
  await button(page, "Play Black").click();
  await expect(page.getByRole("status")).toHaveText("Black wins by resignation.");
  await button(page, "Review this game").click();
  await expect(page.getByRole("heading", { name: "Person – Rated 1000 0-1" })).toBeVisible();

  await page.getByRole("link", { name: "Play", exact: true }).click();
  await button(page, "Play Black").click();
  await button(page, "Set up the next game").click();
  await expect(page.getByRole("status")).toHaveText("Ready to start");
  await expect(page.getByRole("combobox", { name: "White" })).toHaveValue("1000");
});

test("the computer waits while a draw can be claimed", async ({ page }) => {
  await page.goto("/#play?white=1400&black=person&moves=Nf3+Nf6+Ng1+Ng8+Nf3+Nf6+Ng1");
  await type(page, "Ng8");
  await expect(page.getByRole("status")).toHaveText("You may claim a draw.");
  await button(page, "Claim a draw").click();
  await expect(page.getByRole("status")).toHaveText("Draw by repetition.");

  await button(page, "Take back").click();
  await type(page, "Ng8");
  await button(page, "Play on").click();
  await expect(page.getByRole("status")).toHaveText("Black to move");
});

test("Back and another tab leave the game that is being played alone", async ({ page, context }) => {
  await page.goto("/#play?black=person");
  await type(page, "d4", "d5");
  await confirm(page, "New game");
  await type(page, "e4", "c5");
  await expect(page).toHaveURL(/c7c5/);
  await page.goBack();
  await expectPosition(page, /3p4\/3P4/);
  await link(page, "Players").click();

  const other = await context.newPage();
  await other.goto("/#play");
  await type(other, "Nf3");
  await expectPosition(other, /2p5\/4P3\/5N2/);
  await other.close();

  await link(page, "Play").click();
  await expectPosition(page, /2p5\/4P3\/8/);
});
