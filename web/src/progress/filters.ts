import { type TemplateResult, html } from "lit";
import type { Api } from "../client";
import type { Translator } from "../i18n/translator";
import type { StateChange } from "../ui/component";
import { type Option, dateField, select } from "../ui/forms";

export const SPEEDS = ["bullet", "blitz", "rapid", "classical", "correspondence"] as const;

/** Which of a player's games count. */
export interface Filters {
  from?: string;
  to?: string;
  speed?: Api["Speed"];
}

export function parseFilters({ from, to, speed }: Partial<Record<keyof Filters, string | null>>): Filters {
  return { from: from ?? undefined, to: to ?? undefined, speed: SPEEDS.find((known) => known === speed) };
}

export function filterFields(
  { t }: Translator,
  filters: Filters,
  change: (state: StateChange) => void,
): TemplateResult {
  const pick =
    (name: keyof Filters) =>
    (value: string | null): void =>
      change({ [name]: value || null, offset: null });
  const speeds: Option<string>[] = [
    ["", t("progress.anySpeed")],
    ...SPEEDS.map((speed): Option<string> => [speed, t(`speed.${speed}`)]),
  ];
  return html`<div class="row fields filters small">
    ${dateField(t("progress.from"), filters.from ?? null, pick("from"))}
    ${dateField(t("progress.to"), filters.to ?? null, pick("to"))}
    ${select(t("progress.speed"), speeds, filters.speed ?? null, pick("speed"))}
  </div>`;
}
