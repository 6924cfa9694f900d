// `npm run bench -- FILE.pgn` times the package beside chess.js and chessops, in CPU time.
//
// chesskit applies its rules. The others parse each game and replay its moves, which is all the
// checking that they offer. chessops is under the GPL: it is only a peer here, and is never shipped.

import fs from "node:fs";
import { Chess } from "chess.js";
import { parsePgn, startingPosition, walk } from "chessops/pgn";
import { parseSan } from "chessops/san";
import { games, inspect } from "./pkg/index.js";

const ROUNDS = 5;

/** Each reads a text, and returns how many games it has read. The slow ones get fewer bytes. */
const READERS = [
  { name: "chess.js", bytes: 0.3e6, read: withChessJs },
  { name: "chessops", bytes: 4e6, read: withChessops },
  { name: "chesskit", bytes: 20e6, read: withChesskit([]) },
  { name: "chesskit, with `tournament`", bytes: 20e6, read: withChesskit(["tournament"]) },
];

/** @param {string[]} warn The rules to turn on besides the default ones. */
function withChesskit(warn) {
  return (/** @type {string} */ text) => inspect(text, { warn }).summary.records;
}

/** @param {string} text */
function withChessops(text) {
  const all = parsePgn(text);
  for (const game of all) {
    walk(game.moves, startingPosition(game.headers).unwrap(), (position, node) => {
      const move = parseSan(position, node.san);
      if (move) position.play(move);
      return move !== undefined;
    });
  }
  return all.length;
}

/**
 * chess.js takes one game at a time.
 * @param {string} text
 */
function withChessJs(text) {
  let count = 0;
  for (const game of text.split(/\n(?=\[Event )/)) {
    try {
      new Chess().loadPgn(game);
      count++;
    } catch {
      // The table shows how many games it has refused.
    }
  }
  return count;
}

/** @param {() => unknown} work */
function seconds(work) {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const file = process.argv[2];
if (!file) throw new Error("name a PGN file of a few megabytes or more");
const whole = fs.readFileSync(file, "utf8");
/** @type {number[]} */
const speeds = [];
console.log(
  "| Reader | Games read | MB/s | Times chess.js | Times chessops |\n|---|--:|--:|--:|--:|",
);
for (const { name, bytes, read } of READERS) {
  const end = whole.indexOf("\n[Event ", bytes);
  const text = end < 0 ? whole : whole.slice(0, end + 1);
  // This first reading also lets the engine optimise the code.
  const count = `${read(text)} of ${games(text, { fields: ["record"], onInvalid: "keep", onMessage() {} }).length}`;
  const best = Math.min(...Array.from({ length: ROUNDS }, () => seconds(() => read(text))));
  const speed = Buffer.byteLength(text) / 1e6 / best;
  const ratios = [0, 1].map((peer) =>
    peer < speeds.length ? (speed / speeds[peer]).toFixed(0) : "",
  );
  speeds.push(speed);
  console.log(`| ${name} | ${count} | ${speed.toPrecision(3)} | ${ratios.join(" | ")} |`);
}
