// What each address shows. The five elements get their attributes from its query, as on any other site.
import { type TemplateResult, html } from "lit";
import { ifDefined } from "lit/directives/if-defined.js";
import "../index";
import type { Context } from "../parts/part";
import { type Address, href } from "./address";
import "./played-game";
import "./player-heading";
import "./player-settings";
import "./players";
import "./reviews";
import "./upload";

export function screen(context: Context, server: string | null, { section, id, rest, query }: Address): TemplateResult {
  const { token, words } = context;
  const { say, language } = words;
  const from = (name: string): ReturnType<typeof ifDefined<string>> => ifDefined(query[name]);
  const offset = Math.max(Number(query.offset) || 0, 0);
  const heading = html`<h1 class="unseen">${say(`page.${section}`)}</h1>`;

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
        side=${from("side")}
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
        ><kibitz-played-game .context=${context}></kibitz-played-game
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
    return html`<div class="intro stack tight">
        <h1>${say("upload.title")}</h1>
        <p class="muted">${say("upload.intro")}</p>
      </div>
      <kibitz-upload .context=${context}></kibitz-upload
      ><kibitz-reviews .context=${context} .offset=${offset}></kibitz-reviews>`;
  }
  if (!id) {
    return html`<div class="intro stack tight">
        <h1>${say("page.players")}</h1>
        <p class="muted">${say("players.intro")}</p>
      </div>
      <kibitz-players .context=${context} .offset=${offset}></kibitz-players>`;
  }
  const name = html`<kibitz-player-heading .context=${context} .player=${id} .rest=${rest}></kibitz-player-heading>`;
  if (rest === "settings")
    return html`${name}<kibitz-player-settings .context=${context} .player=${id}></kibitz-player-settings>`;
  if (rest === "homework") {
    return html`${name}<kibitz-exercises
        .server=${server}
        .token=${token}
        lang=${language}
        player=${id}
        exercise=${from("exercise")}
      ></kibitz-exercises>`;
  }
  return html`${name}<kibitz-progress
      .server=${server}
      .token=${token}
      lang=${language}
      page-keys
      analysis-href=${href("analyse")}
      player=${id}
      view=${from("view")}
      from=${from("from")}
      to=${from("to")}
      speed=${from("speed")}
      bucket=${from("bucket")}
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
