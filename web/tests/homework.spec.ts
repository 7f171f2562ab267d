import { answer } from "../src/client";
import { BEFORE_NF6, HISTORY, LOSS_AS_BLACK, MARKUP } from "./support/games";
import {
  button,
  confirm,
  downloaded,
  expect,
  expectAccessible,
  expectPosition,
  failOnce,
  link,
  region,
  setUp,
  test,
  type,
} from "./support/test";

const BACK_RANK = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1";

test("a failed request, a wrong move with its reason, a hint, and an end", async ({ page, servers }) => {
  await servers.player("solver", LOSS_AS_BLACK);
  await page.goto("/#players/solver/homework");
  await expectPosition(page, BEFORE_NF6);
  const verdict = region(page, "Verdict");
  await failOnce(page, "**/attempts");
  await type(page, "a6");
  await button(page, "Retry").click();
  await expect(verdict.locator(".comment")).toContainText("Qxf7#");
  await expect(verdict).toContainText("Due again");
  await button(page, "Try again").click();
  await button(page, "Hint").click();
  await expect(verdict.locator(".lead")).toBeVisible();
  await button(page, "Solution").click();
  await expect(verdict.getByRole("heading", { name: "Solution" })).toBeVisible();
  await button(page, "Next").click();
  await expect(page.getByRole("status")).toHaveText("Solved at the first attempt: 0 of 1.");
});

test(
  "a class gets an exercise, and a double click, a reload and a copied hint are scored truly",
  { tag: "@firefox" },
  async ({ page, servers }) => {
    await servers.player("scored", LOSS_AS_BLACK, ["Friday"]);
    await page.goto("/#players?group=Friday&view=assign");
    await setUp(page, BACK_RANK);
    await expectPosition(page, /3R2K1/);
    await type(page, "Rd8");
    await page.getByLabel("A note for the student").fill(MARKUP);
    await button(page, "Assign").click();
    await expect(page.getByRole("status")).toHaveText("Assigned to scored. Solution: 1. Rd8#");

    await page.goto("/#players/scored/homework");
    const verdict = region(page, "Verdict");
    await expect(verdict).toContainText(MARKUP);
    await type(page, "Rd8");
    await button(page, "Next").dblclick();
    await expect(button(page, "Skip")).toBeVisible();
    await page.reload();
    await expect(verdict).toContainText("Position 2 of 2");
    for (let step = 1; step <= 3; step++)
      await Promise.all([page.waitForResponse("**/attempts"), button(page, "Hint").click()]);
    const hint = verdict.locator(".lead");
    await expect(hint).toContainText(/^Play /);
    await type(page, (await hint.innerText()).slice("Play ".length, -1));
    await button(page, "Next").click();
    await expect(page.getByRole("status")).toHaveText("Solved at the first attempt: 1 of 2.");

    await link(page, "Progress").click();
    await button(page, "Attempts").click();
    await expect(region(page, "Attempts: 2").locator(".badge")).toHaveText(["Copied", "Solved"]);
  },
);

test("a position of a game is assigned, and exercises are removed until none is due", async ({ page, servers }) => {
  await servers.player("edited", HISTORY);
  await page.goto("/#players/edited?view=homework");
  await button(page, "3… Nf6").click();
  await expectPosition(page, BEFORE_NF6);
  await button(page, "Forward").click();
  await button(page, "Set as homework").click();
  await page.getByLabel("A note for the student").fill("Finish it");
  await page.getByLabel("Due on").fill("2999-01-01");
  await expectAccessible(page);
  await button(page, "Assign").click();
  await expect(page.getByRole("status")).toContainText("Solution: 4. Qxf7#");

  await button(page, "Homework").click();
  await expect(page.getByRole("row", { name: "Finish it" }).locator("piece")).toHaveCount(32);
  await expect(page.getByRole("row", { name: "Finish it" })).toContainText("2999");
  const due = page.getByRole("row", { name: "Now" });
  for (let count = await due.count(); count > 0; count--) {
    await confirm(page, /^Remove: /);
    await expect(due).toHaveCount(count - 1);
  }
  await expect(region(page, "Exercises: 1")).toContainText("No homework is due.");
  await expect(button(page, "Download those due")).toHaveCount(0);
});

test("more exercises than a study holds are downloaded in parts", async ({ page, servers }) => {
  await servers.player("busy");
  const pushes = (rank: number): string[] => [..."abcdefgh"].map((file) => file + rank);
  for (const moves of [...pushes(3).flatMap((white) => pushes(6).map((black) => [white, black])), ["e4", "e5"]]) {
    await answer(servers.api.POST("/v1/players/{id}/exercises", { params: { path: { id: "busy" } }, body: { moves } }));
  }
  await page.goto("/#players/busy?view=homework");
  expect((await downloaded(page, "1–64")).match(/\[FEN /g)).toHaveLength(64);
  expect((await downloaded(page, "65–65")).match(/\[FEN /g)).toHaveLength(1);
});

test("a won position is played on against the sparring partner", async ({ page, servers }) => {
  const tags =
    '[White "Student"]\n[Black "Other"]\n[Result "1/2-1/2"]\n[FEN "4k3/pp3ppp/8/8/8/8/PP3PPP/R3K3 b - - 0 30"]';
  await servers.player("converter", `${tags}\n\n30... Ke7 31. Kd2 Kd6 32. Rc1 a6 1/2-1/2`);
  await page.goto("/#players/converter/homework?filter=kind%3Dconvert");
  await expectPosition(page, /R3K3 w/);
  await type(page, "Kd2");
  await expect(region(page, "Verdict")).toContainText("The reply is");
  await expectPosition(page, /PP1K1PPP\/R7 w/);
});
