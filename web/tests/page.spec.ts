import { readFileSync } from "node:fs";
import { type Page, expect, test } from "@playwright/test";

const MARKUP = "<img src=x onerror=alert(1)>";
const GAME = `[White "Teacher"]\n[Black "${MARKUP}"]\n[BlackElo "900"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n`;

async function press(page: Page, name: string): Promise<void> {
  await page.getByRole("button", { name, exact: true }).first().click();
}

async function type(page: Page, move: string): Promise<void> {
  await page.getByLabel("Move", { exact: true }).fill(move);
  await page.keyboard.press("Enter");
}

async function clickSquare(page: Page, square: string): Promise<void> {
  const size = ((await page.locator("cg-board").boundingBox())?.width ?? 0) / 8;
  const position = { x: (square.charCodeAt(0) - 96.5) * size, y: (8.5 - Number(square[1])) * size };
  await page.locator("cg-board").click({ position });
}

async function expectPosition(page: Page, fen: RegExp): Promise<void> {
  await expect(page.locator(".squares")).toHaveAttribute("data-fen", fen);
}

test("a review: fault, reason, graph, retry, report and download", async ({ page }) => {
  await page.goto("/");
  await page.getByLabel("PGN").fill("1. e4 e4");
  await press(page, "Review");
  await expect(page.getByRole("alert")).toContainText("illegal move");
  await page.getByLabel("PGN").fill(GAME + GAME.replace("Nc6", "d6"));
  await press(page, "Review");

  const verdict = page.getByRole("region", { name: "Verdict" });
  await press(page, "3… Nf6??");
  await expect(verdict).toContainText("Nf6 allows Qxf7#, checkmate.");
  await page.keyboard.press("ArrowLeft");
  await expect(verdict).toContainText("3. Qh5");
  await page.getByRole("img", { name: "Evaluation graph" }).click({ position: { x: 70, y: 20 } });
  await expect(verdict).toContainText("1. e4");
  await expect(page.getByRole("cell", { name: MARKUP })).toBeVisible();
  await expect(page.locator("img")).toHaveCount(0);

  await press(page, "Retry mistakes");
  await press(page, "3… Nf6");
  await expectPosition(page, /4p2Q.* b /);
  await type(page, "a6");
  await expect(page.getByRole("status")).toContainText("a6 is not it");
  await type(page, "g6");
  await expect(page.getByRole("status")).toContainText("Solved with g6");

  await press(page, "Player report");
  await page.getByLabel("Player").selectOption(MARKUP);
  await expect(page.getByRole("region", { name: "What you allow" })).toContainText("2 (few)");
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download PGN")]);
  expect(readFileSync(await download.path(), "utf8")).toContain("[%eval #1]");
});

test("a file keeps its encoding, at a phone's width", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto("/");
  await page.getByLabel("Or choose a file").setInputFiles("../tests/fixtures/pgn/latin1.pgn");
  await expect(page.getByRole("cell", { name: "Blancs Élève" })).toBeVisible();
  for (const view of ["Review", "Analyse", "Play"]) {
    await page.getByRole("link", { name: view }).click();
    await expect(page.locator("cg-board piece")).toHaveCount(32);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  }
});

test("analysis: a bad FEN, live lines, people's moves, terms and a promotion", async ({ page }) => {
  await page.goto("/#analyse");
  const setUp = async (fen: string): Promise<void> => {
    await page.getByLabel("FEN or PGN").fill(fen);
    await press(page, "Set up");
  };
  await setUp("8/8/8/8/8/8/8/K7 w - -");
  await expect(page.getByRole("alert")).toContainText("Black has no king");
  await setUp("6nr/5Ppk/7p/8/8/8/8/4K3 w - -");
  await expect(page.getByRole("region", { name: "Engine" })).toContainText("#11. f8=N#");
  await expect(page.getByRole("region", { name: "What people play" })).toContainText("2400");
  await expect(page.getByRole("region", { name: "Term by term" })).toContainText("Rook");
  await clickSquare(page, "f7");
  await clickSquare(page, "f8");
  await press(page, "Knight");
  await expect(page.getByRole("status")).toContainText("Checkmate: White wins.");
  await press(page, "Back");
  await expectPosition(page, /5Ppk/);
});

test("play: against a rating, undo, two people, two models, and the review", async ({ page }) => {
  await page.goto("/#play");
  await expectPosition(page, / w .* 1$/);
  await type(page, "e5");
  await expect(page.getByRole("alert")).toContainText("not a legal move");
  await clickSquare(page, "e2");
  await clickSquare(page, "e4");
  await expectPosition(page, /4P.* w .* 2$/);
  await press(page, "Undo");
  await expectPosition(page, / w .* 1$/);

  await page.getByRole("combobox", { name: "White" }).selectOption("classic");
  await page.getByRole("combobox", { name: "Black" }).selectOption("nnue");
  await expect(page.locator(".record")).toContainText("3.");
  for (const side of ["White", "Black"]) await page.getByRole("combobox", { name: side }).selectOption("Person");
  await press(page, "Reset");
  for (const [ply, move] of ["f3", "e7e5", "g4", "qh4"].entries()) {
    await expectPosition(page, new RegExp(` ${"wb"[ply % 2]} .* ${1 + Math.floor(ply / 2)}$`));
    await type(page, move);
  }
  await expect(page.getByRole("status")).toContainText("Checkmate: Black wins.");
  await press(page, "Review this game");
  await expect(page.getByRole("region", { name: "Key moments" })).toContainText("2. g4??");
});
