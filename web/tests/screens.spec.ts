// The screens with lists and forms, in every language.
import { answer } from "../src/client";
import { MESSAGES, type MessageKey } from "../src/i18n/translator";
import { HISTORY } from "./support/games";
import { expect, expectAccessible, expectNoOverflow, test } from "./support/test";

test("every list and form passes axe, and fits in all four languages", async ({ page, servers }) => {
  await servers.player("shown", HISTORY, ["Monday"]);
  const path = { id: "shown" };
  const body = { pgn: "1. e4 e5 2. Nf3 *" };
  await answer(
    servers.api.PUT("/v1/players/{id}/repertoires/{side}", {
      params: { path: { ...path, side: "white" }, query: { wait_ms: 60_000 } },
      body,
    }),
  );
  const { exercises } = await answer(servers.api.GET("/v1/players/{id}/exercises", { params: { path } }));
  const params = { path: { ...path, exercise: exercises[0]?.id ?? "" } };
  await answer(servers.api.POST("/v1/players/{id}/exercises/{exercise}/attempts", { params, body: { give_up: true } }));

  // Each with a text that shows once its data has come.
  const screens: Record<string, MessageKey> = {
    players: "homework.due",
    "players?group=Monday": "group.weaknesses",
    "players/shown": "progress.priorities",
    "players/shown?view=homework": "homework.now",
    "players/shown?view=attempts": "attempts.gaveUp",
    "players/shown?view=openings": "gaps.met",
    "players/shown?view=games": "result.loss",
    "players/shown/games": "status.done",
    "players/shown/settings": "players.export",
    [`review/${await servers.review(HISTORY)}`]: "figure.blunders",
  };
  await page.goto("/#players");
  for (const [language, messages] of Object.entries(MESSAGES)) {
    await page.locator("footer select").first().selectOption(language);
    for (const [address, key] of Object.entries(screens)) {
      await test.step(`${address} in ${language}`, async () => {
        await page.goto(`/#${address}`);
        await expect(page.getByText(messages[key], { exact: true }).first()).toBeAttached();
        await (language === "en" ? expectAccessible(page) : expectNoOverflow(page));
      });
    }
  }
});
