import { answer } from "../src/client";
import { BEFORE_NF6, FOOLS_MATE, HISTORY, LOSS_AS_BLACK, game } from "./support/games";
import { KEY } from "./support/server";
import {
  button,
  confirm,
  downloaded,
  expect,
  expectAccessible,
  expectPosition,
  hold,
  link,
  pgnFile,
  region,
  test,
} from "./support/test";

test("a coach adds a player, and follows their progress and openings", { tag: "@firefox" }, async ({ page }) => {
  await page.goto("/#players");
  await page.getByLabel("Short id").fill("ana 1");
  await page.getByLabel("Rating", { exact: true }).fill("1000");
  await page.getByLabel("Names as their games spell them").fill("Student\nA. Student");
  await button(page, "Save").click();
  await page.getByLabel("PGN").fill(HISTORY + game("Other", "Student", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"));
  await button(page, "Review").click();
  await expect(page.getByText("Games added: 3.")).toBeVisible();
  await link(page, "‹ Back to Student").click();

  await expect(region(page, "Summary")).toContainText("3 games");
  await expect(page.getByRole("img", { name: /^Accuracy.*Mar 3, 2025.*Apr 14, 2025/ })).toBeVisible();
  await region(page, "Errors made again").getByRole("button", { name: "3… Nf6 against Teacher, Mar 3, 2025" }).click();
  await expectPosition(page, BEFORE_NF6);
  await page.reload();
  await expect(region(page, "Verdict")).toContainText("Qxf7#");
  await button(page, "‹ Overview").click();

  await button(page, "Openings").click();
  await button(page, "As Black").click();
  await expect(region(page, "Black repertoire")).toContainText("There is no repertoire for this colour yet.");
  await link(page, "Repertoires").click();
  await region(page, "Black repertoire")
    .getByLabel("Choose files")
    .setInputFiles(pgnFile("study.pgn", "1. e4 e5 2. Bc4 Nf6 *"));
  await expect(region(page, "Black repertoire")).toContainText("Positions: 5");
  await link(page, "Gaps and deviations").click();
  await button(page, "1. e4").click();
  await expect(button(page, "1… e5")).toBeVisible();
  await expect(region(page, "Deviations from the repertoire")).toContainText(
    /1\. e4 e5 2\. Bc4\s+Latest: against Teacher, Mar 3, 2025/,
  );
  await button(page, "2… Nc6 instead of Nf6").click();
  await expectPosition(page, /2B1P3\S* b/);
  await region(page, "Gaps in the repertoire").getByRole("button", { name: "1. e4 e5 2. Nf3" }).click();
  await expectPosition(page, /4P3\/5N2\S* b/);
});

test("a repertoire outlives its screen, and so does the reason why one was refused", async ({ page, servers }) => {
  await servers.player("leaver");
  const uploadAndLeave = async (pgn: string): Promise<void> => {
    await page.goto("/#players/leaver/repertoires");
    const release = await hold(page, "**/repertoires/white?wait_ms=0");
    await region(page, "White repertoire").getByLabel("Choose files").setInputFiles(pgnFile("white.pgn", pgn));
    await link(page, "Players").click();
    await expect(region(page, "Add a player")).toBeVisible();
    const answered = page.waitForResponse((response) => response.request().method() === "PUT");
    release();
    await answered;
  };
  await uploadAndLeave("1. e4 e4 *");
  await expect(page.getByRole("alert")).toContainText(/before leaving its screen has failed.*illegal move/);
  await uploadAndLeave("1. d4 d5 2. c4 *");
  await page.goBack();
  await expect(region(page, "White repertoire")).toContainText("Positions: 4");
  expect(await downloaded(page, "Download PGN")).toContain("2. c4");
  await expectAccessible(page);
  await confirm(page, "Remove");
  await expect(region(page, "White repertoire")).toContainText("None yet");
});

test("games are filtered by keyboard, removed, refreshed and exported", async ({ page, servers }) => {
  await servers.player("kept", HISTORY);
  await page.goto("/#players/kept?view=games&from=2025-04-01");
  await expect(region(page, "Games: 1")).toContainText("White against Teacher");
  // A field that starts with 0 is not yet a date. The same digits suit either order of day and month.
  await page.getByLabel("From").focus();
  await page.keyboard.type("0202");
  await expect(page.getByLabel("From")).toHaveValue("2025-02-02");
  await expect(region(page, "Games: 2")).toBeVisible();

  await confirm(page, "Remove: White against Teacher");
  await expect(region(page, "Games: 1")).toContainText("Black against Teacher");
  await confirm(page, "Refresh reviews");
  await expect(page.getByRole("status")).toHaveText("All of these reviews are up to date.");
  expect(await downloaded(page, "Download PGN")).toContain("Qxf7#");
  await link(page, "Profile and data").click();
  expect(JSON.parse(await downloaded(page, "Export everything"))).toMatchObject({ player: { id: "kept", games: 1 } });
});

test("an erasure that was refused is not carried out when the key comes", async ({ page, servers }) => {
  await servers.player("spared");
  await page.goto("/#players/spared/settings");
  // A key that has expired, which leaves the screen as it is when the next one comes.
  await expect(button(page, "Erase this player")).toBeVisible();
  const headers = { Authorization: "Bearer expired" };
  await page.route("**/v1/players/spared", (route) => route.continue({ headers }), { times: 1 });
  await confirm(page, "Erase this player");
  await page.getByLabel("That was refused").fill(await servers.token({ player: "spared" }));
  await page.keyboard.press("Enter");

  // A token that may not erase.
  await confirm(page, "Erase this player");
  await page.getByLabel("That was refused").fill(KEY);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(button(page, "Erase this player")).toBeVisible();
  const params = { path: { id: "spared" } };
  expect((await answer(servers.api.GET("/v1/players/{id}", { params }))).id).toBe("spared");

  await confirm(page, "Erase this player");
  await expect(page).toHaveURL(/#players$/);
  expect((await servers.api.GET("/v1/players/{id}", { params })).response.status).toBe(404);
});

test("a class shows its students, and a priority leads to its homework", async ({ page, servers }) => {
  const losses = (moves: string): string =>
    ["A", "B", "C", "D", "E", "F"].map((name) => game("Student", name, moves)).join("");
  await servers.player("pupil-1", losses(FOOLS_MATE) + LOSS_AS_BLACK, ["Tuesday"]);
  await servers.player("pupil-2", losses(FOOLS_MATE), ["Tuesday"]);
  await page.goto("/#players");
  await region(page, "Classes").getByRole("link", { name: "Tuesday" }).click();
  await expect(region(page, "Students").getByRole("img")).toHaveText([/\+0 =0 −7/, /\+0 =0 −6/]);
  await expectAccessible(page);

  await region(page, "What to teach the class").getByRole("link").first().click();
  await expect(region(page, "What to work on")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Its homework").click();
  await expect(page.getByText(/^Only: \w+/)).toBeVisible();
  await page.getByRole("link", { name: /^Solve those due/ }).click();
  await expect(page).toHaveURL(/homework\?filter=/);
  await expect(region(page, "Verdict")).toContainText("Position 1 of");
});
