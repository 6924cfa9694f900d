// Adds a board to a game as `Game::to_html` writes it. `moves/write.rs` describes the attributes that are
// read here. They say what each move changes, so the viewer needs no rules of chess.

import { drawBoard, glide, readFen } from "./board.js";

/** @typedef {import("./board.js").Placement} Placement */

/**
 * @typedef {object} Step The start of the game, or a move in any of its lines.
 * @property {number} index Its place in the text. The start is 0.
 * @property {HTMLElement} element The move, or for the start the whole game.
 * @property {Step | undefined} parent
 * @property {Step[]} children The move of its own line comes first.
 */

/**
 * @typedef {object} Viewer
 * @property {(index: number) => void} goTo Shows the nth move of the text, or for 0 the start.
 * @property {(ply: number) => void} goToPly Shows the position after so many plies of the main line.
 * @property {() => void} flip
 * @property {() => void} destroy Leaves the game as it was before.
 */

/**
 * @param {Element} game An `<article class="ck-game">`.
 * @param {{ keys?: EventTarget, onMove?: (index: number) => void }} [options]
 * @returns {Viewer}
 */
export function mountViewer(game, { keys = game, onMove } = {}) {
  const article = /** @type {HTMLElement} */ (game);
  const moves = article.querySelector(".ck-moves");
  if (!(moves instanceof HTMLElement) || !article.dataset.fen) {
    // A game that has no position to start from is only text.
    return { goTo() {}, goToPly() {}, flip() {}, destroy() {} };
  }
  /** @type {Step} */
  const start = { index: 0, element: article, parent: undefined, children: [] };
  const steps = readSteps(start, moves);
  let current = start;
  let flipped = "flipped" in article.dataset;

  /** @param {Step | undefined} step */
  const go = (step) => {
    if (!step) return false;
    const isForward = step.parent === current;
    current.element.removeAttribute("aria-current");
    current = step;
    if (step !== start) step.element.setAttribute("aria-current", "step");
    panel.show(step, flipped, isForward);
    reveal(moves, step === start ? undefined : step.element);
    onMove?.(step.index);
    return true;
  };
  const flip = () => {
    flipped = !flipped;
    panel.show(current, flipped, false);
    return true;
  };
  /** @param {number} offset */
  const toAlternative = (offset) => {
    const alternatives = current.parent?.children ?? [];
    return go(alternatives[alternatives.indexOf(current) + offset]);
  };
  /** @type {Record<string, () => boolean>} */
  const actions = {
    Home: () => go(start),
    ArrowLeft: () => go(current.parent),
    ArrowRight: () => go(current.children[0]),
    End: () => go(follow(start, Infinity)),
    ArrowUp: () => toAlternative(-1),
    ArrowDown: () => toAlternative(1),
    f: flip,
  };
  const panel = makePanel(steps, (key) => actions[key]?.());

  const listening = new AbortController();
  const { signal } = listening;
  /** @param {Event} event */
  const onKey = (event) => {
    if (actions[plainKey(event)]?.()) event.preventDefault();
  };
  /** @param {Event} event */
  const onClick = (event) => {
    const move = /** @type {Element} */ (event.target).closest("[data-move]");
    go(steps.find((step) => step.element === move));
  };
  keys.addEventListener("keydown", onKey, { signal });
  moves.addEventListener("click", onClick, { signal });

  moves.tabIndex = 0;
  label(moves, "region", "Moves. The arrow keys play them.");
  for (const line of moves.querySelectorAll(".ck-variation")) label(line, "group", "Variation");
  moves.before(panel.element);
  article.classList.add("ck-mounted");
  panel.show(start, flipped, false);

  return {
    goTo: (index) => go(steps[index]),
    goToPly: (ply) => go(follow(start, ply)),
    flip,
    destroy() {
      listening.abort();
      panel.element.remove();
      current.element.removeAttribute("aria-current");
      article.classList.remove("ck-mounted");
    },
  };
}

/**
 * The key of a key press, or "" if it is a shortcut of the browser or is typed into a field.
 * @param {Event} event
 */
export function plainKey(event) {
  if (!(event instanceof KeyboardEvent) || event.defaultPrevented) return "";
  const isTyped =
    event.target instanceof Element && event.target.closest("input, textarea, select");
  if (isTyped || event.altKey || event.ctrlKey || event.metaKey) return "";
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

/**
 * @param {Step} start
 * @param {HTMLElement} moves
 */
function readSteps(start, moves) {
  const steps = [start];
  for (const element of moves.querySelectorAll("b")) {
    const index = steps.length;
    const parent = steps[Number(element.dataset.after ?? index - 1)];
    const step = { index, element, parent, children: [] };
    parent?.children.push(step);
    steps.push(step);
  }
  return steps;
}

/**
 * The step that lies so many plies further on in the same line, or the last one.
 * @param {Step} step
 * @param {number} plies
 */
function follow(step, plies) {
  let reached = step;
  for (let left = plies; left > 0 && reached.children[0]; left--) reached = reached.children[0];
  return reached;
}

/**
 * The position after `step`, with the latest clock of White and of Black.
 * @param {Step} step
 */
function replay(step) {
  const path = [];
  let first = step;
  for (; first.parent; first = first.parent) path.push(first.element.dataset);
  const placement = readFen(first.element.dataset.fen ?? "");
  const clocks = { white: "", black: "" };
  for (const { move = "", clock } of path.reverse()) {
    if (clock) clocks[placement.isWhiteToMove ? "white" : "black"] = clock;
    applyChanges(placement, move);
  }
  return { placement, clocks };
}

/**
 * @param {Placement} placement
 * @param {string} changes
 */
function applyChanges(placement, changes) {
  const { pieces } = placement;
  const [move = "", ...corrections] = changes.split(" ");
  const piece = pieces.get(move.slice(0, 2));
  if (piece) {
    pieces.delete(move.slice(0, 2));
    pieces.set(move.slice(2), piece);
  }
  for (const correction of corrections) {
    const [sign, operand] = [correction.charAt(0), correction.slice(1)];
    if (sign === "-") pieces.delete(operand);
    else if (sign === "@") placement.pockets = operand;
    else if (sign === "=") placement.checks = operand;
    else pieces.set(operand, sign);
  }
  placement.isWhiteToMove = !placement.isWhiteToMove;
}

/** The key of each button, its label, and its icon on a grid of 24 by 24. */
const BUTTONS = /** @type {const} */ ([
  ["Home", "Start (Home)", "M7 6v12M17 6l-6 6l6 6"],
  ["ArrowLeft", "Previous move (left arrow)", "M15 6l-6 6l6 6"],
  ["ArrowRight", "Next move (right arrow)", "M9 6l6 6l-6 6"],
  ["End", "End (End)", "M17 6v12M7 6l6 6l-6 6"],
  ["f", "Flip the board (F)", "M8 19V5L5 8M8 5l3 3M16 5v14l-3-3M16 19l3-3"],
]);

/**
 * The board, with the players, the evaluation and the buttons around it.
 * @param {Step[]} steps
 * @param {(key: string) => void} press
 */
function makePanel(steps, press) {
  const players = steps[0]?.element.dataset ?? {};
  const hasPlayers = players.white || players.black || steps.some((it) => it.element.dataset.clock);
  const hasScores = steps.some((step) => step.element.dataset.eval);
  const [top, bottom] = [make("div", "ck-player"), make("div", "ck-player")];
  const [frame, gauge] = [make("div", "ck-frame"), make("div", "ck-gauge")];
  const [controls, status] = [make("div", "ck-controls"), make("div", "ck-unseen")];
  const element = make("div", "ck-panel");
  element.append(top, frame, bottom, controls, status);
  top.hidden = !hasPlayers;
  status.setAttribute("aria-live", "polite");
  for (const [key, name, icon] of BUTTONS) {
    const button = iconButton(name, icon);
    button.addEventListener("click", () => press(key));
    controls.append(button);
  }
  return {
    element,
    /**
     * @param {Step} step
     * @param {boolean} flipped
     * @param {boolean} isForward
     */
    show(step, flipped, isForward) {
      const { placement, clocks } = replay(step);
      const { move = "", check, shapes = "", eval: score = "" } = step.element.dataset;
      const lastMove = move.split(" ")[0] ?? "";
      const board = drawBoard(placement, { flipped, lastMove, check, shapes: shapes.split(" ") });
      frame.replaceChildren(board, ...(hasScores ? [gauge] : []));
      if (isForward) glide(board, lastMove, flipped);

      gauge.style.setProperty("--ck-share", `${100 * whiteShare(score)}%`);
      gauge.classList.toggle("ck-flipped", flipped);
      gauge.classList.toggle("ck-unknown", !score);
      label(gauge, "img", `Evaluation: ${score || "none"}`);

      const turn = placement.isWhiteToMove ? "white" : "black";
      const [upper, lower] = /** @type {["white", "black"] | ["black", "white"]} */ (
        flipped ? ["white", "black"] : ["black", "white"]
      );
      showPlayer(top, upper, players[upper] ?? capital(upper), clocks[upper], turn);
      if (hasPlayers) {
        showPlayer(bottom, lower, players[lower] ?? capital(lower), clocks[lower], turn);
      } else {
        showPlayer(bottom, turn, `${capital(turn)} to move`, "", turn);
      }
      status.textContent = step.parent ? spoken(step.element) : "Start";
    },
  };
}

/**
 * @param {HTMLElement} row
 * @param {string} color
 * @param {string} name
 * @param {string} clock
 * @param {string} turn
 */
function showPlayer(row, color, name, clock, turn) {
  row.replaceChildren(make("span", `ck-name ck-${color}`, name), make("span", "ck-clock", clock));
  row.classList.toggle("ck-to-move", color === turn);
}

/**
 * How much of the gauge is White's, from 0 to 1.
 * @param {string} score Pawns such as "+0.30", or a mate such as "#-3".
 */
function whiteShare(score) {
  if (score.startsWith("#")) return score.startsWith("#-") ? 0 : 1;
  return 0.5 + 0.47 * Math.tanh(Number(score) / 5);
}

/**
 * A move with its evaluation and the comments that follow it.
 * @param {HTMLElement} move
 */
function spoken(move) {
  const words = [move.textContent, move.dataset.eval];
  let next = move.nextElementSibling;
  for (; next?.matches(".ck-comment, .ck-diagram"); next = next.nextElementSibling) {
    if (next.matches(".ck-comment")) words.push(next.textContent);
  }
  return words.filter(Boolean).join(", ");
}

/**
 * Scrolls `box` until `element` is well inside it. `scrollIntoView` would scroll the page too.
 * @param {HTMLElement} box
 * @param {Element | undefined} element With none, the box goes back to its top.
 */
export function reveal(box, element) {
  const { top } = box.getBoundingClientRect();
  // On a phone, the lower part of the box may be below the screen.
  const height = Math.min(box.clientHeight, Math.max(innerHeight - top, 60));
  const above = element ? element.getBoundingClientRect().top - top : -box.scrollTop;
  if (above < 0 || above > 0.7 * height) box.scrollTop += above - height / 4;
}

/**
 * @param {string} tag
 * @param {string} classes
 */
export function make(tag, classes, text = "") {
  return Object.assign(document.createElement(tag), { className: classes, textContent: text });
}

/**
 * @param {string} name
 * @param {string} path
 */
export function iconButton(name, path) {
  const button = make("button", "ck-button");
  button.title = name;
  button.setAttribute("type", "button");
  button.setAttribute("aria-label", name);
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
  return button;
}

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
function label(element, role, name) {
  element.setAttribute("role", role);
  element.setAttribute("aria-label", name);
}

/** @param {string} word */
function capital(word) {
  return word.charAt(0).toUpperCase() + word.slice(1);
}
