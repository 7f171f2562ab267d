import { type Api, answer, client, events } from "../api";
import { Errand, button, card, el, fill, form } from "../parts/dom";
import { GameView } from "./game";
import { PracticeView } from "./practice";
import { ReportView } from "./report";

const PAGE = 100;

/** From an upload to its finished review. */
export class ReviewView {
  private readonly errand = new Errand();
  private readonly pgn = el("textarea", { rows: 7, placeholder: "Paste one game or a whole season, or drop a file here" });
  private readonly file = el("input", { type: "file", onchange: () => this.submit(this.file.files?.[0]) });
  private readonly progress = el("progress", { max: 100, value: 0, hidden: true, ariaLabel: "Review progress" });
  private readonly upload = card(
    "Review your games",
    form(
      () => this.submit(this.pgn.value),
      "stack",
      el("label", {}, "PGN", this.pgn),
      el("div", "row", el("label", "grow", "Or choose a file", this.file), el("button", "primary", "Review")),
    ),
    this.progress,
  );
  private readonly toolbar = el("div", "row toolbar");
  private readonly content = el("div");
  readonly root = el("div", "stack", this.upload, this.toolbar, this.errand.alert, this.content);

  constructor() {
    this.upload.addEventListener("dragover", (event) => event.preventDefault());
    this.upload.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files[0]) return;
      event.preventDefault();
      this.submit(event.dataTransfer.files[0]);
    });
  }

  /** A file goes as its own bytes, so that the server can work out its encoding. */
  submit(pgn?: string | File): void {
    if (pgn === undefined) return;
    this.startOver();
    this.errand.start(async (signal) => {
      const headers = { "Content-Type": "application/x-chess-pgn" };
      const { id } = await answer(client.POST("/v1/reviews", { body: "pgn", bodySerializer: () => pgn, headers, signal }));
      const params = { path: { id } };
      Object.assign(this.progress, { hidden: false, value: 0 });
      const stream = await answer(client.GET("/v1/reviews/{id}/events", { params, parseAs: "stream", signal }));
      for await (const { name, data } of events<Api["ProgressEvent"]>(stream)) {
        if (name === "progress") this.progress.value = data.percent;
      }
      await this.showPage(id, 0);
    });
  }

  private startOver(): void {
    this.upload.hidden = false;
    this.progress.hidden = true;
    this.file.value = "";
    fill(this.toolbar);
    fill(this.content);
  }

  private async showPage(id: string, offset: number): Promise<void> {
    const review = await answer(client.GET("/v1/reviews/{id}", { params: { path: { id }, query: { offset, limit: PAGE } } }));
    const picker = el("select", { ariaLabel: "Game", className: "grow" }, ...review.games.map((game) => el("option", {}, name(game))));
    const withGame = (show: (game: Api["ReviewedGame"]) => HTMLElement) => (): void => {
      const game = review.games[picker.selectedIndex];
      if (game && "moves" in game) fill(this.content, show(game));
      else fill(this.content, el("p", "alert", game && "error" in game ? game.error.detail : "This game is not reviewed yet."));
    };
    const showGame = withGame((game) => new GameView(game).root);
    const turnTo = (first: number) => (): void => this.errand.start(() => this.showPage(id, first));
    picker.onchange = showGame;
    this.upload.hidden = true;
    fill(
      this.toolbar,
      picker,
      offset > 0 && button("Earlier games", turnTo(offset - PAGE)),
      offset + PAGE < review.progress.total && button("Later games", turnTo(offset + PAGE)),
      button("Moves", showGame),
      button("Retry mistakes", withGame((game) => new PracticeView(id, game).root)),
      button("Player report", () => fill(this.content, new ReportView(review).root)),
      button("Download PGN", () => this.errand.start(() => download(id))),
      button("New review", () => this.startOver()),
    );
    showGame();
  }
}

function name(game: Api["GameEntry"]): string {
  if (!("tags" in game)) return `${game.index}. Not reviewed`;
  return `${game.index}. ${game.tags.White ?? "White"} – ${game.tags.Black ?? "Black"} ${game.tags.Result ?? ""}`;
}

async function download(id: string): Promise<void> {
  const pgn = await answer(client.GET("/v1/reviews/{id}/pgn", { params: { path: { id } }, parseAs: "blob" }));
  el("a", { href: URL.createObjectURL(pgn), download: "review.pgn" }).click();
}
