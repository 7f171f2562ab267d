// The accounts that a player's games came from, as this browser remembers them.
import type { Api } from "../../client";
import { loadJson, saveJson } from "../../storage";
import type { GameSelection } from "./site";

export interface Account extends Pick<GameSelection, "site" | "username" | "speeds" | "since"> {
  /** Whether its games were reviewed, as the next ones then are. */
  review: boolean;
}

type Player = Api["FollowedPlayer"];

/** The time tells apart two players who have had one id, in one tenant or in two. */
const storageKey = ({ id, created_at }: Player): string => `accounts.${created_at}.${id}`;

export function savedAccounts(player: Player): Account[] {
  return loadJson<Account[]>("localStorage", storageKey(player)) ?? [];
}

export function saveAccount(player: Player, { site, username, speeds, since, review }: Account): void {
  const others = savedAccounts(player).filter(
    (other) => other.site !== site || other.username.toLowerCase() !== username.toLowerCase(),
  );
  saveJson("localStorage", storageKey(player), [...others, { site, username, speeds, since, review }]);
}

export function forgetAccounts(player: Player): void {
  saveJson("localStorage", storageKey(player), null);
}
