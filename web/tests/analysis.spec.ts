import { ANNOTATED, FOOLS_MATE, MARKUP, SCHOLARS_MATE, game } from "./support/games";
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
  setUp,
  test,
  type,
} from "./support/test";

const PROMOTION = "6nr/5Ppk/7p/8/8/8/8/4K3 w - - 0 1";

test("whatever is pasted gives its position, a choice, or the real cause", { tag: "@firefox" }, async ({ page }) => {
  await page.goto("/#analyse");
  await setUp(page, "8/8/8/8/8/8/8/K7 w - -");
  await expect(page.getByRole("alert")).toContainText("Black has no king");
  await setUp(page, "4k3/8/4K3 w - - 0 1");
  await expect(page.getByRole("alert")).toContainText("the FEN has 3 ranks");
  await setUp(page, "What now?");
  await expect(page.getByRole("alert")).toContainText("neither a FEN nor a game");
  await setUp(page, '8/5pk1/6p1/8/3R4/6P1/\nr4PK1/8 w - - bm Rd7; id "lesson 3";');
  await expectPosition(page, /r4PK1\/8 w/);
  await page.getByLabel("FEN, PGN or").fill("  4k3 / 8 / 8 / 8 / 8 / 8 / 4P3 / 4K3   b  -  -  0 1");
  await page.keyboard.press("Enter");
  await expectPosition(page, /4P3\/4K3 b/);
  await setUp(page, "https://lichess.org/abcdEFGH");
  await expect(page.getByRole("alert")).toContainText("This link holds no position");
  await setUp(page, "https://lichess.org/analysis/standard/4k3/8/8/8/8/8/8/R3K2R_w_KQ_-_0_1?color=white");
  await expectPosition(page, /R3K2R w KQ/);
  await drag(page, "e1", "h1");
  await expectPosition(page, /R4RK1 b/);
  await setUp(page, "lichess.org/analysis/pgn/d4_d5_c4#3");
  await expectPosition(page, /2PP4/);
  await setUp(page, game("Ann", "Bo", SCHOLARS_MATE) + game("Cy", "Di", FOOLS_MATE));
  await button(page, "2. Cy – Di").click();
  await expect(region(page, "Engine")).toContainText("Checkmate: Black wins.");

  await setUp(page, `FEN: ${PROMOTION}`);
  await expect(region(page, "Engine")).toContainText(/#1\s*1\. f8=N#/);
  await expect(region(page, "What people play")).toContainText("2400");
  await page.getByText("Term by term").click();
  await expect(page.getByRole("cell", { name: "Rook", exact: true })).toBeVisible();
  await drag(page, "f7", "f8");
  await button(page, "Knight").click();
  await expect(region(page, "Engine")).toContainText("Checkmate: White wins.");
});

test("steps never wait, a failure clears the panels, and no line is lost", { tag: "@desktop" }, async ({ page }) => {
  await page.goto("/#analyse?moves=e4+e5+Nf3+Nc6+Bb5");
  await expect(region(page, "What people play")).toContainText("2400");
  const release = await hold(page, "**/v1/**");
  await button(page, "Back").click({ clickCount: 3 });
  await expectPosition(page, /4p3\/4P3\/8\S* w/);
  await expect(region(page, "What people play")).not.toContainText("2400");
  release();
  await expect(region(page, "Engine")).toContainText("Depth");

  await failOnce(page, "**/v1/analyze/stream");
  await type(page, "f4");
  await expect(page.getByRole("alert")).toContainText("The server did not answer.");
  await expect(region(page, "Engine")).not.toContainText("Depth");
  await button(page, "Retry").click();
  await expect(region(page, "Engine")).toContainText("Depth");

  await page.reload();
  await expectPosition(page, /4PP2/);
  await button(page, "Back to the main line").click();
  await button(page, "3. Bb5").click();
  await button(page, "Reset").click();
  await button(page, "No").click();
  await expectPosition(page, /1B2p3/);
  await confirm(page, "Reset");
  await expectPosition(page, /^rnbqkbnr\/pppppppp\/8\/8\/8\/8/);
  await page.goBack();
  await expectPosition(page, /1B2p3/);
});

test("a move is compared with the best, and a trap is shown", { tag: "@firefox" }, async ({ page }) => {
  await page.goto("/#analyse?moves=e4+e5+Bc4+Nc6+Qh5");
  await expect(region(page, "Practical chances")).toContainText(/risk of a mistake here is \d+%/);
  await type(page, "Nf6");
  const answer = region(page, "Why not 3… Nf6?");
  await expect(answer).toContainText(/Blunder.*Qxf7#.*Best line/s);
  await answer.getByRole("button", { name: "4. Qxf7#" }).click();
  await expectPosition(page, /^r1bqkb1r\/pppp1Qpp/);
  await button(page, "Back to the game").click();

  await page.goto("/#analyse?moves=d4+d5+c4+e6+Nc3+Nf6+Bg5+Nbd7+cxd5&rating=1200");
  await expect(region(page, "Practical chances")).toContainText(/exd5 sets a trap: \d+% of opponents answer Nxd5/);
  await expectAccessible(page);
});

test("a pasted game keeps its notes, and every line that is tried joins them", async ({ page }) => {
  await page.goto("/#analyse");
  await setUp(page, ANNOTATED);
  const notes = region(page, "Notes and side lines");
  await expect(notes).toContainText(/A lesson on f7\..*Aims at f7.*The usual way.*Philidor.*Ouch/s);
  await expect(notes).toContainText(MARKUP);
  await notes.getByRole("button", { name: "2… d6" }).click();
  await expectPosition(page, /3p4\/4p3\/4P3\/5N2/);
  await type(page, "d4");
  await notes.getByRole("button", { name: "e5", exact: true }).click();
  await type(page, "f4");
  await page.reload();
  await expect(notes).toContainText(/Philidor\s+3\. d4\s+2\. f4/);
});

test("Back, another tab and a shorter game lose no work", { tag: "@firefox" }, async ({ page, context }) => {
  await page.goto("/#analyse");
  await setUp(page, "1. d4 d5");
  await expectPosition(page, /3p4\/3P4/);
  await setUp(page, SCHOLARS_MATE);
  await expectPosition(page, /pppp1Qpp/);
  await setUp(page, "1. e4 e5");
  await expectPosition(page, /4p3\/4P3\/8\S* w/);
  await page.evaluate(() => history.back());
  await expectPosition(page, /pppp1Qpp/);
  await setUp(page, FOOLS_MATE);
  await expectPosition(page, /6Pq/);
  await page.evaluate(() => history.back());
  await expectPosition(page, /pppp1Qpp/);
  await button(page, "Back").click();
  await link(page, "Players").click();

  const other = await context.newPage();
  await other.goto("/#analyse");
  await expectPosition(other, /6Pq/);
  await setUp(other, "1. c4");
  await expectPosition(other, /2P5/);
  await other.close();

  await link(page, "Analyse").click();
  await expectPosition(page, /6Pq/);
});
