import { ANNOTATED, BEFORE_NF6, BOTH_ERR, MARKUP, OPERA_GAME, SCHOLARS_MATE, TIMED, game } from "./support/games";
import {
  button,
  confirm,
  downloaded,
  expect,
  expectAccessible,
  expectPosition,
  failOnce,
  region,
  test,
  type,
} from "./support/test";

const LONG_NAME = "Maximiliana ".repeat(12).trim();
let review = "";

test.beforeAll(async ({ servers }) => {
  review = await servers.review(game("Teacher", MARKUP, SCHOLARS_MATE) + game("Teacher", LONG_NAME, BOTH_ERR));
});

test(
  "a mistake: arrows on the position before it, its reason's line, the keys and a reload",
  { tag: "@desktop" },
  async ({ page }) => {
    await page.goto(`/#review/${review}?game=1&side=black`);
    await expect(page.getByRole("heading", { name: MARKUP })).toBeVisible();
    await expect(page.locator("img")).toHaveCount(0);
    const verdict = region(page, "Verdict");
    await button(page, "3… Nf6??").click();
    await expectPosition(page, BEFORE_NF6);
    const arrows = page.locator(".cg-shapes > g line");
    const legend = page.getByRole("list", { name: "Arrows" });
    await expect(legend).toContainText(/Played: Nf6\s+Best: \w+/);
    const named = await legend.getByRole("listitem").count();
    await expect(arrows).toHaveCount(named);
    await button(page, "Flip the board").click();
    await expect(arrows).toHaveCount(named);
    await expect(verdict.locator(".comment")).toContainText("Qxf7#");

    await button(page, "Play this line").click();
    await expectPosition(page, /^r1bqkb1r\/pppp1Qpp/);
    await expect(page.locator("square.check")).toBeVisible();
    await page.keyboard.press("Escape");
    await expectPosition(page, BEFORE_NF6);

    await page.mouse.click(2, 300);
    await page.keyboard.press("ArrowLeft");
    await expect(verdict.getByRole("heading", { level: 2 })).toHaveText("3. Qh5");
    await expect(page).toHaveURL(/ply=5/);
    await page.reload();
    await expect(verdict.getByRole("heading", { level: 2 })).toHaveText("3. Qh5");
    await page.getByRole("img", { name: "Evaluation graph" }).click({ position: { x: 70, y: 20 } });
    await expect(verdict.getByRole("heading", { level: 2 })).toHaveText("1. e4");

    await page.getByRole("main").getByRole("link", { name: "Analyse" }).click();
    await expect(region(page, "Engine")).toContainText("Black to move");
  },
);

test(
  "retry: one side's mistakes, a count, a double click, a copied hint, a reload and an end",
  { tag: "@firefox" },
  async ({ page }) => {
    await page.goto(`/#review/${review}?game=2&mode=retry`);
    await page.getByRole("button", { name: /^Maximiliana.*\(2\)$/ }).click();
    const verdict = region(page, "Verdict");
    await expect(verdict).toContainText(/1 of 2\s+Black to move/);
    await expect(page.locator(".orientation-black")).toBeVisible();
    await type(page, "a6");
    await expect(verdict).toContainText(/a6 is the move of the game.*Qxf7#/s);
    await button(page, "Try again").click();
    await failOnce(page, "**/v1/explain");
    await type(page, "h6");
    await button(page, "Retry").click();
    await expect(verdict).toContainText("There is a better move than h6");
    await button(page, "Next").dblclick();

    await expect(page).toHaveURL(/ply=8/);
    await expect(verdict).toContainText(/2 of 2\s+Black to move/);
    await button(page, "Hint").click();
    await expect(verdict).toContainText("Look at");
    await button(page, "Hint").click();
    const hint = page.getByText(/^Play \S+\.$/);
    const shown = (await hint.innerText()).slice("Play ".length, -1);
    await page.reload();
    await expect(verdict).toContainText("2 of 2");
    await type(page, shown);
    await expect(verdict).toContainText("does not count as solved");
    await button(page, "Next").dblclick();
    await expect(page.getByRole("status")).toHaveText("Solved at the first attempt: 0 of 2.");

    await button(page, "Teacher (1)").click();
    await type(page, "Qxf7");
    await expect(verdict).toContainText("Right: Qxf7# is a good move.");
    await button(page, "Next").click();
    await expect(page.getByRole("status")).toHaveText("Solved at the first attempt: 1 of 1.");
  },
);

test("a report: a long name, a failure alone, a finding's position, and the download", async ({ page }) => {
  await page.goto(`/#review/${review}?view=report`);
  await expect(region(page, "Accuracy")).toContainText("As White");
  await failOnce(page, "**/v1/reports");
  await page.getByRole("combobox", { name: "Player" }).selectOption({ index: 2 });
  await expect(page.getByRole("alert")).toContainText("The server did not answer.");
  await expect(region(page, "Accuracy")).toHaveCount(0);
  await button(page, "Retry").click();
  await expect(region(page, "Accuracy")).toContainText("As Black");
  await expectAccessible(page);

  await region(page, "Tactics allowed").getByText("Mate", { exact: true }).click();
  await button(page, "4… b6 against Teacher, Mar 1, 2025").click();
  await expect(region(page, "Verdict").getByRole("heading", { level: 2 })).toHaveText("4… b6");
  await page.goBack();
  await expect(page.getByRole("combobox", { name: "Player" })).toHaveValue(/^Maximiliana/);
  expect(await downloaded(page, "Download PGN")).toContain("[%eval #1]");
});

test(
  "a game opens on its story, and a guided walk shows each key moment",
  { tag: "@firefox" },
  async ({ page, servers }) => {
    await page.goto(`/#review/${await servers.review(TIMED)}`);
    const story = region(page, "Story");
    await expect(story.getByRole("button", { name: /^Teacher\s+Accuracy/ })).toHaveAttribute("aria-pressed", "true");
    await story.getByRole("button", { name: /^Student\s+Accuracy/ }).click();
    await expect(story.getByRole("button", { name: /^Student\s+Accuracy/ })).toContainText(/\d+%/);
    await story.getByRole("button", { name: /^Turning point.*Nf6/ }).hover();
    await expectPosition(page, BEFORE_NF6);
    await expectAccessible(page);

    await button(page, "Walk through the key moments").click();
    await expectPosition(page, BEFORE_NF6);
    await expect(region(page, "Verdict")).toContainText(/Played in 2 sec · 9 min 38 sec left.*Rushed.*Qxf7#/s);
    await button(page, "Back to the story").click();
    await expect(story).toBeVisible();
    await confirm(page, "Erase");
    await expect(page).toHaveURL(/#review$/);
  },
);

test("the game's own comments and side lines show, without Kibitz's, and go on to Analyse", async ({
  page,
  servers,
}) => {
  await page.goto(`/#review/${await servers.review(game("A", "B", SCHOLARS_MATE) + game("C", "D", ANNOTATED))}?game=2`);
  await expect(region(page, "Story")).toContainText("A lesson on f7.");
  const notes = page.getByRole("group", { name: "The game’s own notes" });
  await button(page, "2. Bc4").click();
  await expect(notes).toContainText(`Aims at f7. ${MARKUP}`);
  await notes.getByRole("button", { name: "2… d6" }).click();
  await expectPosition(page, /3p4\/4p3\/4P3\/5N2/);
  await button(page, "3… Nf6??").click();
  await expect(notes).toHaveText(/^\s*The game’s own notes\s+Ouch\.\s+3… Nh6\s+Also guards it\.\s*$/);
  await expectAccessible(page);

  await page.getByRole("main").getByRole("link", { name: "Analyse" }).click();
  await expect(region(page, "Notes and side lines")).toContainText(/Philidor.*Ouch/s);
});

test("a knight that is hung in a lost position is not called good", async ({ page, servers }) => {
  const lost = '[FEN "r1bqkbnr/pppppppp/2n5/8/8/5N2/PPPPPPPP/2B1KB2 w kq - 0 1"]\n\n1. Ne5 Nxe5 *';
  await page.goto(`/#review/${await servers.review(lost)}?ply=1`);
  await expect(region(page, "Verdict").locator(".badge")).toHaveText("Hung a piece");
});

test("a report shows every opening", async ({ page, servers }) => {
  const openings = ["e4 c5", "e4 e6", "e4 c6", "e4 d5", "e4 Nf6", "d4 f5", "c4 e5", "f4 d5"];
  await page.goto(
    `/#review/${await servers.review(openings.map((moves) => game("Many", "Other", `${moves} 1-0`)).join(""))}?view=report&name=many`,
  );
  await region(page, "Openings").getByText("Show 2 more").click();
  await expect(region(page, "Openings").getByRole("img", { name: "Won 1, drawn 0, lost 0" })).toHaveCount(8);
});

test("both sides get a performance, and a reason's side line plays on the board", async ({ page, servers }) => {
  const overloaded = '[FEN "r1b1kb1r/ppp1qppp/5n2/2p1P3/3P4/4B3/PPP2PPP/RN1QKB1R b KQkq - 1 7"]\n\n7... Bg4 *';
  const id = await servers.review(game("Morphy", "Allies", OPERA_GAME) + overloaded);
  await page.goto(`/#review/${id}?game=1`);
  const performance = /Played like\s+\d+\s+\(\d+–\d+\)/;
  await expect(page.getByRole("group", { name: "Whose story?" }).getByRole("button")).toContainText([
    performance,
    performance,
  ]);

  await page.goto(`/#review/${id}?game=2&ply=1`);
  await expect(region(page, "Verdict")).toContainText(/The natural reply fails\s+7… Bg4\s+8\. exf6\s+Qxf6\s+9\. Qxg4/);
  await button(page, "9. Qxg4").click();
  await expectPosition(page, /5q2\/2p5\/3P2Q1/);
});
