import { Chessground } from "@lichess-org/chessground";
import type { Key } from "@lichess-org/chessground/types";
import type { Api } from "../api";
import { button, el, fill, form } from "./dom";
import { sideToMove } from "./words";

export interface Mark {
  /** A move in UCI for an arrow, or one square for a ring. */
  squares: string;
  brush: "green" | "red" | "yellow" | "blue";
}

export interface Scene {
  fen: string;
  lastMove?: string;
  /** The moves that the person may make now. */
  legal?: Api["Move"][];
}

const PROMOTIONS: Record<string, string> = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

function ends(uci: string): [Key, Key] {
  return [uci.slice(0, 2) as Key, uci.slice(2, 4) as Key];
}

/** A board with an evaluation bar. With `onMove`, moves can be dragged, typed or picked from a list. */
export class Board {
  readonly root = el("div", "board");
  private readonly squares = el("div", "squares");
  private readonly bar = el("div", { className: "bar", role: "meter", ariaLabel: "White's winning chances", hidden: true });
  private readonly promotion = el("div", { className: "promotion", role: "group", ariaLabel: "Promote to" });
  private readonly typed = el("input", { autocomplete: "off", autocapitalize: "off", placeholder: "Nf3 or g1f3" });
  private readonly complaint = el("p", { className: "alert", role: "alert" });
  private readonly choices = el("div", "chips");
  private readonly ground = Chessground(this.squares, {
    autoCastle: false,
    premovable: { enabled: false },
    movable: { free: false, rookCastle: true, events: { after: (from, to) => this.dragged(from + to) } },
  });
  private scene: Scene = { fen: "" };

  constructor(private readonly onMove?: (move: Api["Move"]) => void) {
    this.root.append(el("div", "frame", this.bar, this.squares, this.promotion));
    if (!onMove) return;
    const entry = form(() => this.entered(), "row", el("label", "grow", "Move", this.typed), el("button", {}, "Play"));
    this.root.append(entry, this.complaint, el("details", {}, el("summary", {}, "Legal moves"), this.choices));
  }

  show(scene: Scene): void {
    this.scene = scene;
    const { fen, lastMove, legal = [] } = scene;
    const dests = new Map<Key, Key[]>();
    for (const [from, to] of legal.map((move) => ends(move.uci))) dests.set(from, [...(dests.get(from) ?? []), to]);
    const turnColor = sideToMove(fen);
    const movable = { color: legal.length > 0 ? turnColor : undefined, dests };
    this.ground.set({ fen, turnColor, movable, lastMove: lastMove ? ends(lastMove) : undefined });
    this.squares.dataset.fen = fen;
    this.mark([]);
    fill(this.promotion);
    fill(this.complaint);
    fill(this.choices, ...legal.map((move) => button(move.san, () => this.onMove?.(move))));
  }

  mark(marks: Mark[]): void {
    const shapes = marks.map(({ squares, brush }) => ({ orig: ends(squares)[0], dest: ends(squares)[1] || undefined, brush }));
    this.ground.setAutoShapes(shapes);
  }

  showChances(winPercent: number): void {
    this.bar.hidden = false;
    this.bar.ariaValueNow = String(winPercent);
    this.bar.style.setProperty("--white", `${winPercent}%`);
  }

  face(side: Api["Side"]): void {
    this.ground.set({ orientation: side });
    this.bar.classList.toggle("flipped", side === "black");
  }

  flip(): void {
    this.face(this.ground.state.orientation === "white" ? "black" : "white");
  }

  private dragged(squares: string): void {
    const [first, ...others] = (this.scene.legal ?? []).filter((move) => move.uci.startsWith(squares));
    if (first && others.length === 0) return this.onMove?.(first);
    const pieces = Object.entries(PROMOTIONS).map(([letter, name]) => button(name, () => this.play(squares + letter)));
    fill(this.promotion, ...pieces, button("Cancel", () => this.show(this.scene)));
    pieces[0]?.focus();
  }

  private entered(): void {
    if (this.play(this.typed.value)) this.typed.value = "";
  }

  private play(text: string): boolean {
    const plain = (move: string): string => move.replace(/[\s+#=x!?-]/g, "").replaceAll("0", "O");
    const fitting = (fold: (move: string) => string): Api["Move"] | undefined =>
      this.scene.legal?.find(({ san, uci }) => [san, uci].some((known) => fold(plain(known)) === fold(plain(text))));
    // Case decides between bxc3 and Bxc3, so it is ignored only when nothing fits as typed.
    const move = fitting((exact) => exact) ?? fitting((loose) => loose.toLowerCase());
    if (move) this.onMove?.(move);
    else this.complaint.textContent = `${text} is not a legal move here.`;
    return Boolean(move);
  }
}
