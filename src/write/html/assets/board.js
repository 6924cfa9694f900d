// Draws a board as SVG, with the pieces of pieces.svg. It knows no rules of chess.
// `diagram.rs` draws the same picture for pages without scripts, and for paper.

/**
 * @typedef {object} Placement What there is to see of a position.
 * @property {Map<string, string>} pieces The FEN letter of the piece on each square.
 * @property {boolean} isWhiteToMove
 * @property {string} [pockets] In Crazyhouse, a letter for each piece in hand.
 * @property {string} [checks] In Three-check, how many White and Black still need, as in "2+3".
 */

/**
 * @typedef {object} View
 * @property {boolean} [flipped] Whether Black is at the bottom.
 * @property {string} [lastMove] The squares to tint, as in "e2e4".
 * @property {string} [check] The square of a king in check.
 * @property {string[]} [shapes] Arrows such as "Ge2e4", and marked squares such as "Rd5".
 */

const SQUARE = 48;
const BOARD = 8 * SQUARE;
const FILES = "abcdefgh";

/** @type {Record<string, string>} */
const PIECE_NAMES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight", P: "pawn" };

/**
 * Replaces the children of `element` with a board.
 * @param {Element} element
 * @param {View & { fen: string }} view
 */
export function showBoard(element, view) {
  element.replaceChildren(drawBoard(readFen(view.fen), view));
}

/**
 * Reads as much as it can, so that a wrong FEN can be shown too.
 * @param {string} fen
 * @returns {Placement}
 */
export function readFen(fen) {
  const [field = "", turn, ...rest] = fen.trim().split(/\s+/);
  const [board = "", inBrackets] = field.split(/[[\]]/);
  const rows = board.split("/");
  const pieces = new Map();
  rows.slice(0, 8).forEach((row, index) => {
    let file = 0;
    for (const letter of row.replaceAll("~", "")) {
      if (file < 8 && /[KQRBNP]/i.test(letter)) pieces.set(`${FILES[file]}${8 - index}`, letter);
      file += /\d/.test(letter) ? Number(letter) : 1;
    }
  });
  const checks = rest.find((word) => /^\d\+\d$/.test(word));
  return { pieces, isWhiteToMove: turn !== "b", pockets: inBrackets ?? rows[8], checks };
}

/**
 * @param {Placement} placement
 * @param {View} view
 * @returns {SVGElement}
 */
export function drawBoard(placement, { flipped = false, lastMove = "", check, shapes = [] }) {
  const strip = placement.pockets === undefined && placement.checks === undefined ? 0 : SQUARE;
  const board = svg("svg", {
    class: "ck-board",
    viewBox: `0 ${-strip} ${BOARD} ${BOARD + 2 * strip}`,
    role: "img",
    "aria-label": describe(placement),
  });
  board.append(svg("use", { href: "#ck-squares" }));
  for (const square of lastMove.match(/[a-h][1-8]/g) ?? []) {
    const area = { ...corner(square, flipped), width: SQUARE, height: SQUARE };
    board.append(svg("rect", { class: "ck-last-move", ...area }));
  }
  if (check && /^[a-h][1-8]$/.test(check)) board.append(circle("ck-check", check, flipped));
  board.append(svg("use", { href: flipped ? "#ck-from-black" : "#ck-from-white" }));
  for (const [square, letter] of placement.pieces) {
    const place = corner(square, flipped);
    board.append(svg("use", { href: pieceId(letter), "data-square": square, ...place }));
  }
  for (const shape of shapes) {
    const [, color, from, to = from] = /^([GRYB])([a-h][1-8])([a-h][1-8])?$/.exec(shape) ?? [];
    if (!from || !to) continue;
    board.append(
      from === to
        ? circle(`ck-mark ck-${color}`, from, flipped)
        : arrow(`ck-arrow ck-${color}`, corner(from, flipped), corner(to, flipped)),
    );
  }
  if (strip) {
    board.append(drawStrip(placement, flipped, -SQUARE), drawStrip(placement, !flipped, BOARD));
  }
  return board;
}

/**
 * Lets the piece that `move` has just moved glide to its square.
 * @param {SVGElement} board
 * @param {string} move
 * @param {boolean} flipped
 */
export function glide(board, move, flipped) {
  const [from, to] = move.match(/[a-h][1-8]/g) ?? [];
  if (!from || !to || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const [start, end] = [corner(from, flipped), corner(to, flipped)];
  const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
  const piece = board.querySelector(`[data-square="${to}"]`);
  piece?.animate({ transform }, { duration: 140, easing: "ease-out" });
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 */
function svg(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return element;
}

/**
 * The top left corner of a square.
 * @param {string} square
 * @param {boolean} flipped
 */
function corner(square, flipped) {
  const [column, row] = [FILES.indexOf(square.charAt(0)), 8 - Number(square[1])];
  return { x: SQUARE * (flipped ? 7 - column : column), y: SQUARE * (flipped ? 7 - row : row) };
}

/** @param {string} letter */
function isWhite(letter) {
  return letter === letter.toUpperCase();
}

/** @param {string} letter */
function pieceId(letter) {
  return `#ck-${isWhite(letter) ? "w" : "b"}${letter.toUpperCase()}`;
}

/**
 * @param {string} classes
 * @param {string} square
 * @param {boolean} flipped
 */
function circle(classes, square, flipped) {
  const { x, y } = corner(square, flipped);
  return svg("circle", { class: classes, cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: 22 });
}

/**
 * An arrow that points to the right, turned into place.
 * @param {string} classes
 * @param {{ x: number, y: number }} from
 * @param {{ x: number, y: number }} to
 */
function arrow(classes, from, to) {
  const neck = Math.round(Math.hypot(to.x - from.x, to.y - from.y)) - 22;
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("path", {
    class: classes,
    d: `M12-4H${neck}v-8l20 12l-20 12v-8H12z`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${angle})`,
  });
}

/**
 * A strip on one player's side of the board, with that player's pocket or count of checks.
 * @param {Placement} placement
 * @param {boolean} ofWhite
 * @param {number} y
 */
function drawStrip({ pockets = "", checks }, ofWhite, y) {
  const strip = svg("g", { class: "ck-strip" });
  strip.append(svg("rect", { y, width: BOARD, height: SQUARE }));
  if (checks) {
    strip.append(svg("text", { x: 10, y: y + 29 }, `Checks to win: ${checks[ofWhite ? 0 : 2]}`));
  }
  let x = 0;
  for (const letter of ofWhite ? "PNBRQ" : "pnbrq") {
    const count = pockets.split(letter).length - 1;
    if (count === 0) continue;
    strip.append(svg("use", { href: pieceId(letter), x, y }));
    strip.append(svg("text", { x: x + 40, y: y + 42 }, String(count)));
    x += 64;
  }
  return strip;
}

/**
 * The position in words, for a screen reader.
 * @param {Placement} placement
 */
function describe({ pieces, isWhiteToMove, pockets = "", checks }) {
  const places = [...pieces, ...[...pockets].map((letter) => ["in hand", letter])];
  /** @param {string} letters */
  const list = (letters) =>
    [...letters].flatMap((letter) =>
      places
        .filter((place) => place[1] === letter)
        .map((place) => `${PIECE_NAMES[letter.toUpperCase()]} ${place[0]}`),
    );
  const sentences = [
    `${isWhiteToMove ? "White" : "Black"} to move.`,
    `White: ${list("KQRBNP").join(", ")}.`,
    `Black: ${list("kqrbnp").join(", ")}.`,
  ];
  if (checks) sentences.push(`Checks to win: White ${checks[0]}, Black ${checks[2]}.`);
  return sentences.join(" ");
}
