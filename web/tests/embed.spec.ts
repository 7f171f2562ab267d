// Each element in a plain page of another origin, with a browser token.
import type { Page } from "@playwright/test";
import { BEFORE_NF6, LOSS_AS_BLACK, SCHOLARS_MATE, game } from "./support/games";
import type { Servers } from "./support/server";
import {
  board,
  button,
  drag,
  expect,
  expectAccessible,
  expectNoOverflow,
  expectPosition,
  region,
  test,
  type,
} from "./support/test";

test.use({ hasKey: false });

/** The site's own styles are hostile, and it lists the events that it hears in its `output`. */
async function embed(page: Page, servers: Servers, element: string): Promise<void> {
  servers.sitePage = `<!doctype html><html lang="en"><title>Club</title><link rel="icon" href="data:,">
    <style>html { font-size: 62.5% } button, table, svg { display: none }</style>
    <script type="module" src="${servers.url}/kibitz.js"></script>
    <main><h1>Club</h1>${element}<output></output></main>
    <script>
      for (const name of ["change", "error", "attempt", "game-over"]) {
        addEventListener("kibitz-" + name, ({ detail }) => document.querySelector("output").append(name + JSON.stringify(detail)));
      }
    </script>`;
  await page.goto(servers.siteUrl);
}

test(
  "a review leaves the site's keys and styles alone, and takes its language and colours",
  { tag: "@firefox" },
  async ({ page, servers }) => {
    const review = await servers.review(game("Teacher", "Student", SCHOLARS_MATE));
    const token = await servers.token({ review });
    await embed(
      page,
      servers,
      `<kibitz-review review="${review}" token="${token}" ply="6" style="--kibitz-surface: rgb(255, 250, 240)"></kibitz-review>`,
    );
    const verdict = region(page, "Verdict");
    await expect(verdict).toContainText("Qxf7#");
    await expect(verdict).toHaveCSS("background-color", "rgb(255, 250, 240)");
    await expect(page.locator("style, link[rel=stylesheet]")).toHaveCount(1);
    await expectAccessible(page);

    await page.getByRole("heading", { name: "Club" }).click();
    await page.keyboard.press("ArrowLeft");
    await expect(page.locator("output")).toBeEmpty();
    await board(page).click();
    await page.keyboard.press("ArrowRight");
    await expect(page.locator("output")).toHaveText('change{"ply":7}');

    await button(page, "Retry mistakes").click();
    await button(page, "Student (1)").click();
    await type(page, "a6");
    await expect(verdict).toContainText("a6 is not among the good moves");

    await page
      .locator("kibitz-review")
      .evaluate((element) => Object.assign(element, { lang: "de", mode: null, ply: 6 }));
    await expect(region(page, "Urteil")).toContainText(/3… Sf6\s+Grober Fehler/);
    await expect(region(page, "Urteil").locator(".comment")).toContainText("Dxf7#");
  },
);

test(
  "analysis and play, with a token for positions that is replaced when it is refused",
  { tag: "@desktop" },
  async ({ page, servers }) => {
    const token = await servers.token({});
    await embed(page, servers, `<kibitz-analysis token="stale" moves="f3 e5 g4" movetime-ms="200"></kibitz-analysis>`);
    await expect(page.locator("output")).toContainText('"status":401');
    await page.locator("kibitz-analysis").evaluate((element, token) => element.setAttribute("token", token), token);
    await expect(region(page, "Engine")).toContainText("Qh4#");

    await embed(page, servers, `<kibitz-play token="${token}" black="800"></kibitz-play>`);
    await drag(page, "d2", "d4");
    await expectPosition(page, /3P.* w .* 2$/);
    await button(page, "Resign").click();
    await button(page, "Yes").click();
    await expect(page.locator("output")).toContainText('game-over{"result":"0-1","cause":"resignation"');
  },
);

test("progress and exercises, with a player's token and the keyboard alone", async ({ page, servers }) => {
  await servers.player("embedded", LOSS_AS_BLACK);
  const attributes = `player="embedded" token="${await servers.token({ player: "embedded" })}"`;
  await embed(page, servers, `<kibitz-progress ${attributes}></kibitz-progress>`);
  await region(page, "Tactics allowed").locator("summary").first().press("Enter");
  await region(page, "Tactics allowed").getByRole("button", { name: "3… Nf6" }).first().press("Enter");
  await expectPosition(page, BEFORE_NF6);

  await embed(page, servers, `<kibitz-exercises ${attributes}></kibitz-exercises>`);
  await expectPosition(page, BEFORE_NF6);
  await page.keyboard.press("Tab");
  await page.keyboard.type("g6\n");
  await expect(page.locator("output")).toContainText('"result":"solved"');
});

test(
  "an element has a size in a float or an inline block, and an empty attribute is an unset one",
  { tag: "@firefox" },
  async ({ page, servers }) => {
    await servers.player("floated", LOSS_AS_BLACK);
    const attributes = `player="floated" token="${await servers.token({ player: "floated" })}" server="" lang="" theme=""`;
    await embed(
      page,
      servers,
      `<div style="float: left"><kibitz-exercises ${attributes} kind="" motif="" topic="" exercise=""></kibitz-exercises></div>
    <span style="display: inline-block"><kibitz-progress ${attributes} view="openings" from="" to="" speed="" fen="" game=""></kibitz-progress></span>`,
    );
    await expect(region(page, "Verdict")).toContainText("1 of 1");
    await expect(region(page, "Opening tree")).toContainText("No game went on");
    for (const each of await board(page).all()) expect((await each.boundingBox())?.width).toBeGreaterThan(250);
    await expect(board(page)).toHaveCount(2);
    await expect(page.locator("output")).toBeEmpty();
    await expectNoOverflow(page);
  },
);

test("the lines that a user has tried go when the site sets another position", async ({ page, servers }) => {
  await embed(
    page,
    servers,
    `<kibitz-analysis token="${await servers.token({})}" moves="e4 e5" ply="1" movetime-ms="50"></kibitz-analysis>`,
  );
  await type(page, "c5");
  await expect(region(page, "Notes and side lines")).toContainText(/e5\s+1… c5/);
  await page
    .locator("kibitz-analysis")
    .evaluate((element) => Object.assign(element, { fen: "4k3/8/8/8/8/8/8/R3K3 w Q - 0 1", moves: null }));
  await expectPosition(page, /R3K3 w/);
  await expect(region(page, "Notes and side lines")).toHaveCount(0);
  await expect(page.getByRole("alert")).toHaveCount(0);
});
