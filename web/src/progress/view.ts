import { property } from "lit/decorators.js";
import { sideToMove } from "../chess/rules";
import type { OpenExample } from "../review/findings";
import { Component, type Template } from "../ui/component";
import { scrollToTop } from "../ui/scroll";
import { pager } from "../ui/table";
import type { Filters } from "./filters";

/** The base of the views of one player. */
export abstract class PlayerView extends Component {
  @property() player = "";
  @property({ attribute: false }) filters: Filters = {};
  /** Where the view's list starts. */
  @property({ type: Number }) offset = 0;
  /** Offers what needs an API key. */
  @property({ type: Boolean }) manage = false;

  /** What the view's requests depend on. */
  protected get args(): unknown[] {
    return [this.player, JSON.stringify(this.filters)];
  }

  protected get path(): { id: string } {
    return { id: this.player };
  }

  /** Opens a game of the history at `ply`, which was played from `fen`. */
  protected openPosition(game: string | undefined, ply: number, fen: string): void {
    this.change({ game: game ?? null, ply, side: sideToMove(fen) });
  }

  protected readonly openExample: OpenExample = ({ game_id, ply, fen }) => this.openPosition(game_id, ply, fen);

  protected pager(nextOffset: number | null): Template {
    return pager(this.i18n, { offset: this.offset, hasMore: nextOffset !== null }, (offset) => {
      this.change({ offset });
      scrollToTop(this);
    });
  }
}
