// Starting from a username, against a stand-in for the two sites.
import type { Page } from "@playwright/test";
import { button, expect, expectAccessible, link, region, test } from "./support/test";

const MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#";

async function fetchGames(page: Page, username: string): Promise<void> {
  await page.getByLabel("Username", { exact: true }).fill(username);
  await button(page, "Fetch games").click();
}

test("a Lichess name brings the games of the period and the speeds", { tag: "@firefox" }, async ({ page, sites }) => {
  sites.games = [
    { white: "Recent", black: "Ana", moves: MATE, daysAgo: 2 },
    { white: "Fast", black: "Ana", moves: MATE, daysAgo: 3, speed: "bullet" },
    { white: "Blitzer", black: "Ana", moves: MATE, daysAgo: 4, speed: "blitz" },
    { white: "Playing", black: "Ana", moves: "e4 e5", daysAgo: 0, isOngoing: true },
    { white: "Old", black: "Ana", moves: MATE, daysAgo: 40 },
  ];
  await page.goto("/#review");
  await fetchGames(page, "no such name");
  await expect(page.getByRole("alert")).toContainText("is not a username");
  await fetchGames(page, "nobody");
  await expect(page.getByRole("alert")).toHaveText("Lichess has no player called nobody.");

  await page.getByLabel("Period").selectOption("month");
  await page.getByLabel("Bullet").check();
  await page.getByLabel("Blitz").uncheck();
  await fetchGames(page, "https://lichess.org/@/ana");
  await expect(page.getByRole("button", { name: /– Ana$/ })).toHaveText(["1. Recent – Ana", "2. Fast – Ana"]);
  await button(page, "1. Recent – Ana").click();
  await expect(region(page, "Story").getByRole("button", { name: /^Ana/ })).toHaveAttribute("aria-pressed", "true");
});

test(
  "chess.com's months are read one at a time, and a 429 is waited out",
  { tag: "@desktop" },
  async ({ page, sites }) => {
    sites.games = [
      ...[1, 35, 70, 200].map((daysAgo) => ({ white: `Day${daysAgo}`, black: "Bo", moves: MATE, daysAgo })),
      { white: "Variant", black: "Bo", moves: MATE, daysAgo: 1, variant: "crazyhouse" },
    ];
    await page.clock.install();
    await page.goto("/#review");
    await button(page, "Chess.com").click();
    sites.refusals = [500, 429];
    await fetchGames(page, "Bo");
    await expect(page.getByRole("alert")).toContainText("Chess.com did not send the games");
    await button(page, "Fetch games").click();
    await expect(page.getByRole("status")).toContainText("Chess.com has asked for a pause");
    await button(page, "Cancel").click();
    await button(page, "Fetch games").click();
    await expect(page.getByRole("status")).toContainText("Chess.com has asked for a pause");
    expect(sites.requests).toHaveLength(2);

    await page.clock.fastForward(60_000);
    await expect(page.getByRole("button", { name: /– Bo$/ })).toHaveText([
      "1. Day1 – Bo",
      "2. Day35 – Bo",
      "3. Day70 – Bo",
    ]);
    expect(sites.requests).toHaveLength(6);
    expect(sites.mostAtOnce).toBe(1);
  },
);

test("a player's account is remembered, and only new games are fetched", async ({ page, servers, sites }) => {
  await servers.player("cy");
  const slow = { white: "Slow", black: "Cy99", moves: "d4 d5", daysAgo: 9, isOngoing: true };
  sites.games = [{ white: "First", black: "Cy99", moves: MATE, daysAgo: 12 }, slow];
  await page.goto("/#players/cy/games");
  await fetchGames(page, "cy99");
  await expect(page.getByText("Games added: 1.")).toBeVisible();
  await link(page, "‹ Back to Student").click();
  await button(page, "Fetch new games").click();
  await expect(page.getByRole("status")).toHaveText("There are no new games.");

  slow.isOngoing = false;
  sites.games.push({ white: "Second", black: "Cy99", moves: MATE, daysAgo: 1 });
  await page.reload();
  await button(page, "Fetch new games").click();
  await expect(page.getByText("Games added: 2.", { exact: true })).toBeVisible();
});

test("an opponent is imported without a review, prepared for, and played", async ({ page, servers, sites }) => {
  await servers.player("preparing");
  sites.games = [1, 2, 3, 4].map((daysAgo) => ({
    white: "Rival",
    black: `Other${daysAgo}`,
    moves: "b4 e5 Bb2 f6",
    daysAgo,
  }));
  await page.goto("/#players/preparing/preparation?side=black");
  await fetchGames(page, "Rival");
  await region(page, "The likeliest lines")
    .getByRole("button", { name: /^1\. b4/ })
    .first()
    .click();
  await expectAccessible(page);

  await link(page, "Play against them").click();
  await button(page, "Start").click();
  await expect(button(page, "1. b4")).toBeVisible();

  await page.goto("/#players/rival%40lichess?view=games");
  await expect(page.getByText("Not reviewed")).toHaveCount(4);
  await button(page, "Refresh reviews").click();
  await button(page, "Yes").click();
  await expect(button(page, "White against Other1")).toBeVisible();
  await expect(page.getByText("Not reviewed")).toHaveCount(0);
});

test("a username becomes a player, from the first screen or from the list", async ({ page, sites }) => {
  sites.games = [{ white: "Dee", black: "Eli", moves: MATE, daysAgo: 1 }];
  await page.goto("/#review");
  await page.getByLabel("Keep as a player").check();
  await fetchGames(page, "Dee");
  await expect(page.getByText("Games added: 1.")).toBeVisible();
  await link(page, "‹ Back to Dee").click();
  await expect(button(page, "Fetch new games")).toBeVisible();

  await link(page, "Players").click();
  await button(page, "Chess.com").click();
  await fetchGames(page, "Eli");
  await expect(region(page, "Story").getByRole("button", { name: /^Eli/ })).toHaveAttribute("aria-pressed", "true");
  await link(page, "‹ Back to Eli").click();
  await expect(page).toHaveURL(/#players\/eli%40chesscom$/);
});

test("games that skip the review are counted, and their upload is listed", async ({ page, servers, sites }) => {
  await servers.player("scouted");
  sites.games = [1, 2].map((daysAgo) => ({ white: "Fay", black: `Other${daysAgo}`, moves: MATE, daysAgo }));
  await page.goto("/#players/scouted/games");
  await page.getByLabel("Skip the review").check();
  await fetchGames(page, "Fay");
  await expect(page.getByText("Games added: 2.")).toBeVisible();
  await expect(page.getByRole("table")).toHaveCount(0);
  await page.goBack();
  await expect(region(page, "Uploads").getByRole("cell", { name: /^(Games )?2$/ })).toBeVisible();
});
