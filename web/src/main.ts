import "@lichess-org/chessground/assets/chessground.base.css";
import "@lichess-org/chessground/assets/chessground.brown.css";
import "@lichess-org/chessground/assets/chessground.cburnett.css";
import "./style.css";
import { access } from "./api";
import { AnalyseView } from "./views/analyse";
import { PlayView } from "./views/play";
import { ReviewView } from "./views/review";

export interface View {
  root: HTMLElement;
  enter?(): void;
  leave?(): void;
}

const review = new ReviewView();
const views: Record<string, View> = {
  "#review": review,
  "#analyse": new AnalyseView(),
  "#play": new PlayView((pgn) => {
    location.hash = "#review";
    review.submit(pgn);
  }),
};
let current: View | undefined;

function route(): void {
  const page = location.hash in views ? location.hash : "#review";
  current?.leave?.();
  current = views[page] ?? review;
  document.querySelector("main")?.replaceChildren(current.root);
  for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) {
    link.ariaCurrent = link.hash === page ? "page" : null;
  }
  current.enter?.();
}

const keyForm = document.querySelector<HTMLFormElement>("#access");
access.onRefusal = () => keyForm?.removeAttribute("hidden");
keyForm?.addEventListener("submit", (event) => {
  event.preventDefault();
  access.secret = keyForm.querySelector("input")?.value.trim() ?? "";
  keyForm.hidden = true;
  route();
});
addEventListener("hashchange", route);
route();
