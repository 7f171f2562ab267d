import { gzipSync } from "node:zlib";
import { answer } from "../src/client";
import { FOOLS_MATE, SCHOLARS_MATE, game } from "./support/games";
import { KEY, OTHER_TENANTS_KEY, type Servers } from "./support/server";
import { button, confirm, expect, expectAccessible, hold, link, pgnFile, region, test } from "./support/test";

async function reviewsOf(servers: Servers, name: string): Promise<number> {
  const { reviews } = await answer(servers.api.GET("/v1/reviews"));
  return reviews.filter(({ players }) => players.some((player) => player.name === name)).length;
}

test("a double click and a lost answer make one review, which is listed and comes back the next day", async ({
  page,
  servers,
  context,
}) => {
  await page.goto("/");
  await page.getByLabel("PGN").fill("1. e4 e4");
  await button(page, "Review").click();
  await expect(page.getByRole("alert")).toContainText("illegal move");

  await page.getByLabel("PGN").fill(game("Doubled", "Other", SCHOLARS_MATE));
  await page.reload();
  await expect(page.getByLabel("PGN")).toHaveValue(/Doubled/);
  await page.route("**/v1/reviews", async (route) => route.fetch().then(() => route.abort()), { times: 1 });
  const release = await hold(page, "**/v1/reviews");
  await button(page, "Review").dblclick();
  release();
  await expect(button(page, "Retry")).toBeVisible();
  await page.reload();
  await button(page, "Review").click();
  await button(page, "3… Nf6??").click();
  expect(await reviewsOf(servers, "Doubled")).toBe(1);

  const nextDay = await context.newPage();
  await nextDay.goto("/");
  await expect(region(nextDay, "Verdict")).toContainText("3… Nf6");
  await nextDay.getByRole("link", { name: "Review", exact: true }).click();
  await expect(nextDay.getByRole("link", { name: "Doubled, Other" })).toBeVisible();
  await expectAccessible(nextDay);
  await nextDay.goBack();
  await expect(region(nextDay, "Verdict")).toContainText("3… Nf6");
});

test(
  "25 games: a count, the bad one named, finished ones to open, a restart, and a cancel",
  { tag: "@desktop" },
  async ({ page, servers }) => {
    const games = Array.from({ length: 25 }, (_, index) =>
      game("Season", `Rival ${index + 1}`, index === 22 ? "1. e4 e5 2. Ke3 *" : FOOLS_MATE),
    );
    // The page sees the last game as pending until it is let go, however fast the server is.
    let isHeld = true;
    await page.route(/\/v1\/reviews\/\w+\?/, async (route) => {
      const response = await route.fetch().catch(() => undefined);
      if (!response) return route.abort();
      if (!isHeld || !response.ok()) return route.fulfill({ response });
      const review = (await response.json()) as { games: { index: number }[]; progress: { done: number } };
      const games = review.games.map((entry) => (entry.index === 25 ? { index: 25, pending: true } : entry));
      const progress = { ...review.progress, done: Math.min(review.progress.done, 23) };
      await new Promise((resolve) => setTimeout(resolve, 200));
      return route.fulfill({ response, json: { ...review, status: "running", progress, games } });
    });
    await page.goto("/");
    await page.getByLabel("PGN").fill(games.join(""));
    await button(page, "Review").click();
    await expect(page.getByRole("status")).toContainText(/\d+ of 24 reviewed/);
    await expect(page.getByRole("alert")).toContainText(/Game 23 was not reviewed.*Ke3/s);

    await servers.stop("SIGTERM");
    await expect(page.getByRole("status")).toContainText("Reconnecting");
    await servers.start();
    await button(page, "1. Season – Rival 1").click();
    await expect(region(page, "Key moments")).toContainText("2. g4");
    await page.goBack();
    isHeld = false;
    await expect(button(page, "25. Season – Rival 25")).toBeVisible();
    await expect(page.getByRole("progressbar")).toBeHidden();

    isHeld = true;
    await page.reload();
    await confirm(page, "Cancel");
    await expect(page.getByLabel("PGN")).toBeEmpty();
    expect(await reviewsOf(servers, "Season")).toBe(0);
    await page.unrouteAll({ behavior: "ignoreErrors" });
  },
);

test(
  "compressed files are chosen like any other, and a fault names its file",
  { tag: "@desktop" },
  async ({ page }) => {
    const packed = (name: string, pgn: string): { name: string; mimeType: string; buffer: Buffer } => ({
      name,
      mimeType: "application/gzip",
      buffer: gzipSync(pgn),
    });
    await page.goto("/");
    await page
      .getByLabel("Choose files")
      .setInputFiles([packed("good.pgn.gz", game("Packed", "Rival", FOOLS_MATE)), packed("bad.pgn.gz", "\n1. e5 *")]);
    await expect(page.getByRole("alert")).toContainText("bad.pgn.gz, line 2");
    await expect(button(page, "1. Packed – Rival")).toBeVisible();
  },
);

test(
  "a retry sends what has been added since, and a draft stays with its student",
  { tag: "@firefox" },
  async ({ page, servers }) => {
    await Promise.all([servers.player("first"), servers.player("second")]);
    const [one, two] = [game("Student", "One", FOOLS_MATE), game("Student", "Two", FOOLS_MATE)];
    await page.goto("/#players/first/games");
    await page.getByLabel("PGN").fill(one);
    await page.goto("/#players/second/games");
    await expect(page.getByLabel("PGN")).toHaveValue("");
    await page.goBack();
    await expect(page.getByLabel("PGN")).toHaveValue(one);

    await page.route("**/games", (route) => route.abort());
    await page.getByLabel("Choose files").setInputFiles(pgnFile("three.pgn", game("Student", "Three", FOOLS_MATE)));
    await expect(button(page, "Retry")).toBeVisible();
    await page.getByLabel("PGN", { exact: true }).fill(one + two + game("Someone", "Else", FOOLS_MATE));
    await page.unroute("**/games");
    await button(page, "Retry").click();
    await expect(page.getByText("Games added: 3. Left out: 1.")).toBeVisible();
    await link(page, "‹ Back to Student").click();
    await link(page, "Add games").click();
    await expect(page.getByLabel("PGN")).toHaveValue("");

    await confirm(page, /^Remove: /);
    await expect(region(page, "Uploads")).toBeHidden();
    await link(page, "Progress").click();
    await expect(page.getByText("There are no reviewed games here yet.")).toBeVisible();
  },
);

test("the list of reviews follows one that is under way", async ({ page, servers }) => {
  await servers.review(game("Followed", "Other", FOOLS_MATE));
  await page.route("**/v1/reviews?*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace('"status":"done"', '"status":"running"') });
  });
  await page.goto("/#review");
  const row = page.getByRole("row", { name: "Followed" });
  await expect(row).toContainText("Under way");
  await page.unrouteAll({ behavior: "wait" });
  await expect(row).toContainText("Done");
});

test("a key can be changed and forgotten, and the first screen speaks to users", async ({ page, servers }) => {
  await servers.review(game("Private", "Other", FOOLS_MATE));
  await page.goto("/#review");
  await expect(link(page, "Other, Private").or(link(page, "Private, Other"))).toBeVisible();
  await button(page, "Change the key").click();
  await page.getByLabel("Enter another API key").fill(OTHER_TENANTS_KEY);
  await Promise.all([page.waitForResponse("**/v1/reviews?*"), page.keyboard.press("Enter")]);
  await expect(region(page, "Past reviews")).toBeHidden();

  await button(page, "Forget the key").click();
  await page.reload();
  await expect(page.getByLabel("This server needs an API key")).toBeFocused();
  await expect(page.getByText("Authorization")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test.describe("without a key", () => {
  test.use({ hasKey: false });

  test("a game that is pasted while the key is asked for is sent with the first", async ({ page }) => {
    const [one, two] = [game("Early", "One", FOOLS_MATE), game("Early", "Two", FOOLS_MATE)];
    await page.goto("/");
    const key = page.getByLabel("This server needs an API key");
    await expect(key).toBeFocused();
    await expectAccessible(page);
    await page.getByLabel("PGN").fill(one);
    await button(page, "Review").click();
    await expect(page.getByRole("alert")).toContainText("Access was refused");
    await page.getByLabel("PGN").fill(one + two);
    await key.fill(KEY);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("button", { name: /Early –/ })).toHaveText(["1. Early – One", "2. Early – Two"]);
  });

  test("a file waits through a wrong key, keeps its encoding, and the right key is kept for the tab", async ({
    page,
  }) => {
    await page.goto("/");
    await page.getByLabel("Choose files").setInputFiles("../tests/fixtures/pgn/latin1.pgn");
    await page.getByLabel("This server needs an API key").fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByLabel("That was refused").fill(KEY);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { name: "Blancs Élève" })).toBeVisible();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await page.reload();
    await expect(page.getByRole("heading", { name: "Blancs Élève" })).toBeVisible();
  });
});
