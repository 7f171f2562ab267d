import type { Page } from "@playwright/test";
import { FOOLS_MATE, SCHOLARS_MATE, game } from "./support/games";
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

const PROMOTION = "6nr/5Ppk/7p/8/8/8/8/4K3 w - - 0 1";

async function setUp(page: Page, text: string): Promise<void> {
  await page.getByLabel("FEN, PGN or a Lichess analysis link").fill(text);
  await button(page, "Set up").click();
}

test("whatever is pasted gives its position, a choice, or the real cause", async ({ page }) => {
  await page.goto("/#analyse");
  await setUp(page, "8/8/8/8/8/8/8/K7 w - -");
  await expect(page.getByRole("alert")).toContainText("Black has no king");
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
  await expectAccessible(page);
  await drag(page, "f7", "f8");
  await button(page, "Knight").click();
  await expect(region(page, "Engine")).toContainText("Checkmate: White wins.");
});

test("steps never wait, a failure clears the panels, and no line is lost", async ({ page }) => {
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
  await button(page, "Reset").click();
  await button(page, "Yes").click();
  await expectPosition(page, /^rnbqkbnr\/pppppppp\/8\/8\/8\/8/);
  await page.goBack();
  await expectPosition(page, /1B2p3/);
});
