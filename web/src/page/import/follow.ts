import { type Api, type KibitzClient, answer, answerOrNull } from "../../client";
import { submitGames } from "../submit";
import { saveAccount } from "./accounts";
import type { Download, GameSelection } from "./site";

export interface Import {
  selection: GameSelection;
  download: Download;
}

/** The player that stands for an account, which is added if need be. */
export async function accountPlayer(
  client: KibitzClient,
  { username, site }: GameSelection,
  signal: AbortSignal,
): Promise<Api["FollowedPlayer"]> {
  const params = { path: { id: `${username.toLowerCase()}@${site}` } };
  const known = await answerOrNull(client.GET("/v1/players/{id}", { params, signal }));
  return known ?? answer(client.PUT("/v1/players/{id}", { params, body: { names: [username] }, signal }));
}

/** Adds an account's games to a player's history, and remembers the account for "Fetch new games". */
export async function importForPlayer(
  client: KibitzClient,
  { selection, download }: Import,
  { player, review }: { player: Api["FollowedPlayer"]; review: boolean },
  signal: AbortSignal,
): Promise<Api["Review"]> {
  const { username } = selection;
  // Only the games that were played under one of the player's names join the history.
  if (!player.names.some((name) => name.toLowerCase() === username.toLowerCase())) {
    const body = { names: [...player.names, username] };
    await answer(client.PATCH("/v1/players/{id}", { params: { path: { id: player.id } }, body, signal }));
  }
  const accepted = await submitGames(client, [download.file], { player: player.id, review }, signal);
  saveAccount(player, { ...selection, since: download.nextSince, review });
  return accepted;
}
