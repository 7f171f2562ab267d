import type { Ending } from "../chess/ending";
import { ENGLISH_LETTERS, changeLetters, numbered } from "../chess/notation";
import { de } from "./de";
import { type Messages, en } from "./en";
import { es } from "./es";
import { fr } from "./fr";

export const MESSAGES = { en, es, de, fr };
export type Language = keyof typeof MESSAGES;
export type MessageKey = keyof Messages;

/** The first of these tags, such as `de-AT`, that has messages. */
export function pickLanguage(...tags: (string | null | undefined)[]): Language {
  const codes = tags.map((tag) => tag?.split("-")[0]?.toLowerCase() ?? "");
  return codes.find((code): code is Language => Object.hasOwn(MESSAGES, code)) ?? "en";
}

/** `back_rank_mate` as "Back rank mate". */
export function humanize(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Labels, moves, numbers and dates in one language. */
export class Translator {
  private readonly messages: Messages;

  constructor(readonly language: Language) {
    this.messages = MESSAGES[language];
  }

  /** A value that the API has gained since this module was built is spelt out as it is. */
  readonly t = (key: MessageKey, values: Record<string, string | number> = {}): string =>
    (this.messages[key] ?? humanize(key.replace(/^.*\./, ""))).replace(/\{(\w+)\}/g, (_, name: string) =>
      String(values[name]),
    );

  move(san: string): string {
    return changeLetters(san, ENGLISH_LETTERS, this.messages["board.letters"]);
  }

  /** The moves from `fen`, numbered. */
  line(fen: string, moves: string[]): string {
    return this.move(numbered(fen, moves).join(" "));
  }

  ending({ cause, winner }: Ending): string {
    return this.t(`ending.${cause}`, { winner: winner ? this.t(`side.${winner}`) : "" });
  }

  number(value: number): string {
    return value.toLocaleString(this.language, { maximumFractionDigits: 1 });
  }

  /** `value` is out of 100. */
  percent(value: number | null, digits = 0): string {
    if (value === null) return "–";
    const format = (share: number): string =>
      share.toLocaleString(this.language, { style: "percent", maximumFractionDigits: digits });
    return value > 0 && value < 0.5 ? `<${format(0.01)}` : format(value / 100);
  }

  /** Such as `2.5 sec` or `3 min 5 sec`. */
  duration(milliseconds: number): string {
    const inUnit = (value: number, unit: string, maximumFractionDigits: number): string =>
      value.toLocaleString(this.language, { style: "unit", unit, maximumFractionDigits });
    const seconds = milliseconds / 1000;
    if (seconds < 59.5) return inUnit(seconds, "second", seconds < 10 ? 1 : 0);
    const [minutes, rest] = [Math.floor(Math.round(seconds) / 60), Math.round(seconds) % 60];
    return inUnit(minutes, "minute", 0) + (rest > 0 ? ` ${inUnit(rest, "second", 0)}` : "");
  }

  /** A game by its opponent and its day, as far as they are known. */
  game({ opponent, date }: { opponent: string | null; date: string | null }): string {
    return [opponent && this.t("list.against", { opponent }), date && this.day(date)].filter(Boolean).join(", ");
  }

  /** A day of the calendar, such as `2025-03-01`, which no time zone may shift. */
  day(date: string, options: Intl.DateTimeFormatOptions = { dateStyle: "medium" }): string {
    return new Date(date).toLocaleDateString(this.language, { ...options, timeZone: "UTC" });
  }

  moment(timestamp: string): string {
    return new Date(timestamp).toLocaleString(this.language, { dateStyle: "medium", timeStyle: "short" });
  }
}
