import { readFileSync } from "node:fs";
import { AxeBuilder } from "@axe-core/playwright";
import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { ChessSites } from "./chess-sites";
import { KEY, Servers } from "./server";

export { expect };

export const test = base.extend<{ hasKey: boolean; sites: ChessSites }, { servers: Servers }>({
  servers: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const servers = new Servers();
      await servers.open();
      await use(servers);
      await servers.close();
    },
    { scope: "worker" },
  ],
  sites: async ({ page }, use) => {
    const sites = new ChessSites();
    await sites.open(page);
    await use(sites);
    sites.close();
  },
  baseURL: ({ servers }, use) => use(servers.url),
  hasKey: [true, { option: true }],
  page: async ({ page, hasKey }, use) => {
    const errors: Error[] = [];
    page.on("pageerror", (error) => errors.push(error));
    // Once for each tab, so that a test can change the key.
    const giveKey = (key: string): void => {
      if (location.host && sessionStorage.length === 0) sessionStorage.setItem("kibitz.token", key);
    };
    if (hasKey) await page.context().addInitScript(giveKey, KEY);
    await use(page);
    expect(errors).toEqual([]);
  },
});

export const button = (page: Page, name: string): Locator => page.getByRole("button", { name, exact: true }).first();
export const link = (page: Page, name: string): Locator => page.getByRole("link", { name, exact: true }).first();
export const region = (page: Page, name: string): Locator => page.getByRole("region", { name, exact: true });
export const board = (page: Page): Locator => page.getByRole("img", { name: /^Chess board/ });

export async function expectPosition(page: Page, fen: RegExp): Promise<void> {
  await expect(board(page)).toHaveAttribute("data-fen", fen);
}

export async function type(page: Page, ...moves: string[]): Promise<void> {
  for (const move of moves) {
    await page.getByRole("textbox", { name: "Move", exact: true }).fill(move);
    await page.keyboard.press("Enter");
  }
}

/** The middle of a square, with White at the bottom. */
export async function square(page: Page, name: string): Promise<{ x: number; y: number }> {
  await board(page).scrollIntoViewIfNeeded();
  const { x = 0, y = 0, width = 0 } = (await page.locator("cg-board").boundingBox()) ?? {};
  return { x: x + ((name.charCodeAt(0) - 96.5) * width) / 8, y: y + ((8.5 - Number(name[1])) * width) / 8 };
}

export async function drag(page: Page, from: string, to: string): Promise<void> {
  const [start, end] = [await square(page, from), await square(page, to)];
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 2 });
  await expect(page.locator("piece.dragging")).toBeVisible();
  await page.evaluate(() => new Promise(requestAnimationFrame));
  await page.mouse.up();
}

export async function setUp(page: Page, text: string): Promise<void> {
  await page.getByLabel("FEN, PGN or a Lichess analysis link").fill(text);
  await button(page, "Set up").click();
}

/** Presses a button that asks a question, and answers yes. */
export async function confirm(page: Page, name: string | RegExp): Promise<void> {
  await page.getByRole("button", { name, exact: true }).first().click();
  await button(page, "Yes").click();
}

/** The text of the file that a button saves. */
export async function downloaded(page: Page, name: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path(), "utf8");
}

export function pgnFile(name: string, text: string): { name: string; mimeType: string; buffer: Buffer } {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

/** Holds back requests to `url` until the function that it returns is called. */
export async function hold(page: Page, url: string): Promise<() => void> {
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(url, async (route) => {
    await released;
    await route.fallback();
  });
  return release;
}

export async function failOnce(page: Page, url: string): Promise<void> {
  await page.route(url, (route) => route.abort(), { times: 1 });
}

/** No serious finding by axe, and no sideways scrolling. */
export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`)),
  ).toEqual([]);
  await expectNoOverflow(page);
}

/** The page does not scroll sideways, and no table reaches out of its card. */
export async function expectNoOverflow(page: Page): Promise<void> {
  expect(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth)).toBeLessThanOrEqual(0);
  const tooWide = await page
    .locator(".table-wrap")
    .evaluateAll((all) => all.filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.textContent));
  expect(tooWide).toEqual([]);
}
