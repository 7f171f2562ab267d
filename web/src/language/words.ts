import type { Ending } from "../chess/ending";
import { ENGLISH_LETTERS, changeLetters, numbered } from "../chess/notation";
import { de } from "./de";
import { type Catalogue, en } from "./en";
import { es } from "./es";
import { fr } from "./fr";

export const CATALOGUES = { en, es, de, fr };
export type Language = keyof typeof CATALOGUES;
export type Phrase = keyof Catalogue;

/** The first of these tags, such as `de-AT`, that has a catalogue. */
export function pickLanguage(...tags: (string | null | undefined)[]): Language {
  const codes = tags.map((tag) => tag?.split("-")[0]?.toLowerCase() ?? "");
  return codes.find((code): code is Language => Object.hasOwn(CATALOGUES, code)) ?? "en";
}

/** `back_rank_mate` as "Back rank mate". */
export function spellOut(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

/** Labels, moves, numbers and dates in one language. */
export class Words {
  private readonly catalogue: Catalogue;

  constructor(readonly language: Language) {
    this.catalogue = CATALOGUES[language];
  }

  /** A value that the API has gained since this module was built is spelt out as it is. */
  readonly say = (phrase: Phrase, values: Record<string, string | number> = {}): string =>
    (this.catalogue[phrase] ?? spellOut(phrase.replace(/^.*\./, ""))).replace(/\{(\w+)\}/g, (_, name: string) =>
      String(values[name]),
    );

  move(san: string): string {
    return changeLetters(san, ENGLISH_LETTERS, this.catalogue["board.letters"]);
  }

  /** The moves from `fen`, numbered. */
  line(fen: string, moves: string[]): string {
    return this.move(numbered(fen, moves).join(" "));
  }

  ending({ cause, winner }: Ending): string {
    return this.say(`ending.${cause}`, { winner: winner ? this.say(`side.${winner}`) : "" });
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

  /** A day of the calendar, such as `2025-03-01`, which no time zone may shift. */
  day(date: string, options: Intl.DateTimeFormatOptions = { dateStyle: "medium" }): string {
    return new Date(date).toLocaleDateString(this.language, { ...options, timeZone: "UTC" });
  }

  moment(timestamp: string): string {
    return new Date(timestamp).toLocaleString(this.language, { dateStyle: "medium", timeStyle: "short" });
  }
}
