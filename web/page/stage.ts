// The board: a game in the viewer, or a position with its en-passant fields.

import { showBoard } from "../../src/write/html/assets/board.js";
import { mountViewer, type Viewer } from "../../src/write/html/assets/viewer.js";
import { byId, make, sentence } from "./dom.js";
import type { View } from "./worker/tasks.js";

const RULES = {
  always: "After every double push",
  capturable: "If a pawn stands beside it",
  legal: "If the capture is legal",
};

const stage = byId("stage");
let mounted: { html: string; viewer: Viewer } | undefined;

/** Whether the board shows a line of FEN or EPD, and not a game. */
export let showsPosition = false;

/** While another board is on its way, a move that is played on this one does not last. */
export function setStageStale(isStale: boolean): void {
  stage.setAttribute("aria-busy", String(isStale));
}

export function scrollToBoard(): void {
  stage.scrollIntoView({ block: "nearest" });
}

function board(fen: string, shapes: string[] = []): HTMLElement {
  const element = make("div", "diagram");
  showBoard(element, { fen, shapes });
  return element;
}

/** `fen` is a position to draw if the view has none. */
export function showView(view: View, fen?: string | null): void {
  if ("html" in view && view.html === mounted?.html) {
    mounted.viewer.goTo(view.move);
    return;
  }
  mounted?.viewer.destroy();
  mounted = undefined;
  showsPosition = "fields" in view || "line" in view;
  byId("games-title").textContent = showsPosition ? "Positions" : "Games";
  if ("html" in view) {
    // The library has escaped all text in it.
    stage.innerHTML = view.html;
    mounted = { html: view.html, viewer: mountViewer(stage.children[0], { keys: document }) };
    mounted.viewer.goTo(view.move);
  } else if ("fields" in view) {
    const state = view.state ? `; ${view.state.replaceAll("-", " ")}` : "";
    const title = make("h2", "", ...sentence(`${view.turn} to move${state}`));
    const fields = view.fields.flatMap(({ mode, square, reason, fen }) => [
      make(
        "dt",
        "",
        make("code", "square", square ?? "-"),
        make("b", "", mode),
        make("span", "where", RULES[mode]),
      ),
      make("dd", "", make("p", "", ...sentence(reason)), make("code", "fen", fen)),
    ]);
    const square = view.fields[0].square;
    const facts = make(
      "div",
      "",
      title,
      make("h3", "", "The en-passant field, by convention"),
      make("dl", "", ...fields),
    );
    stage.replaceChildren(
      make("div", "position", board(view.fen, square ? [`B${square}`] : []), facts),
    );
  } else {
    const problem = make("p", view.line ? "error" : "where", ...sentence(view.problem));
    stage.replaceChildren(
      make("div", "position", board(fen ?? view.line ?? "8/8/8/8/8/8/8/8"), problem),
    );
  }
}
