// What each address shows. The five elements get their attributes from its query, as on any other site.
import { type TemplateResult, html, nothing } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";
import "../index";
import { parseFilters } from "../progress/filters";
import type { Context, Template } from "../ui/component";
import "./add-games";
import "./group";
import "./played-game";
import "./player";
import "./players";
import "./reviews";
import { type Route, href } from "./router";

export function screen(context: Context, server: string | null, route: Route): TemplateResult {
  const {
    token,
    i18n: { t, language },
  } = context;
  const { section, id, query } = route;
  const from = (name: string): ReturnType<typeof ifDefined<string>> => ifDefined(query[name]);
  const offset = Math.max(Number(query.offset) || 0, 0);
  const heading = html`<h1 class="visually-hidden">${t(`page.${section}`)}</h1>`;
  const intro = (title: string, text: string): TemplateResult =>
    html`<div class="intro stack tight">
      <h1>${title}</h1>
      <p class="muted">${text}</p>
    </div>`;

  if (section === "analyse") {
    return html`${heading}<kibitz-analysis
        .server=${server}
        .token=${token}
        lang=${language}
        page-keys
        fen=${from("fen")}
        moves=${from("moves")}
        ply=${from("ply")}
        main=${from("main")}
        pgn=${from("pgn")}
        side=${from("side")}
        rating=${from("rating")}
        ?chess960=${"chess960" in query}
      ></kibitz-analysis>`;
  }
  if (section === "play") {
    return html`${heading}<kibitz-play
        .server=${server}
        .token=${token}
        lang=${language}
        page-keys
        white=${from("white")}
        black=${from("black")}
        moves=${from("moves")}
        ended=${from("ended")}
        side=${from("side")}
        ><kibitz-played-game></kibitz-played-game
      ></kibitz-play>`;
  }
  if (section === "review" && id) {
    return html`${heading}<kibitz-review
        .server=${server}
        .token=${token}
        lang=${language}
        page-keys
        manage
        analysis-href=${href("analyse")}
        player-href="${href("players")}/{id}"
        review=${id}
        game=${from("game")}
        ply=${from("ply")}
        side=${from("side")}
        mode=${from("mode")}
        view=${from("view")}
        name=${from("name")}
        offset=${from("offset")}
      ></kibitz-review>`;
  }
  if (section === "review") {
    return html`${intro(t("upload.title"), t("upload.intro"))}<kibitz-add-games></kibitz-add-games
      ><kibitz-reviews .offset=${offset}></kibitz-reviews>`;
  }
  if (id) return html`<kibitz-player .route=${route}>${playerElement(context, server, route)}</kibitz-player>`;
  if (query.group) {
    return html`<kibitz-group
      .group=${query.group}
      .filters=${parseFilters(query)}
      .isAssigning=${query.view === "assign"}
    ></kibitz-group>`;
  }
  return html`${intro(t("page.players"), t("players.intro"))}<kibitz-players .offset=${offset}></kibitz-players>`;
}

/** The public element of a player's tab, if that tab is one. */
function playerElement(
  { token, i18n: { language } }: Context,
  server: string | null,
  { id, rest, query }: Route,
): Template {
  const from = (name: string): ReturnType<typeof ifDefined<string>> => ifDefined(query[name]);
  if (rest === "homework") {
    return html`<kibitz-exercises
      .server=${server}
      .token=${token}
      lang=${language}
      player=${ifDefined(id)}
      exercise=${from("exercise")}
      filter=${from("filter")}
    ></kibitz-exercises>`;
  }
  if (rest) return nothing;
  return html`<kibitz-progress
    .server=${server}
    .token=${token}
    lang=${language}
    page-keys
    manage
    analysis-href=${href("analyse")}
    exercises-href=${href("players", id, "homework")}
    player=${ifDefined(id)}
    view=${from("view")}
    from=${from("from")}
    to=${from("to")}
    speed=${from("speed")}
    bucket=${from("bucket")}
    filter=${from("filter")}
    offset=${from("offset")}
    fen=${from("fen")}
    moves=${from("moves")}
    colour=${from("colour")}
    game=${from("game")}
    ply=${from("ply")}
    side=${from("side")}
    mode=${from("mode")}
  ></kibitz-progress>`;
}
