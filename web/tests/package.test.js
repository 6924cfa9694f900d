// The functions of the package, by the rules of chess and beside the command.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import {
  ChesskitError,
  fix,
  format,
  gameHtml,
  games,
  inspect,
  normalizeFen,
  Position,
  plies,
  positions,
  readText,
  validate,
} from "../pkg/index.js";
import { chesskit, fixture, ROOT } from "./support.js";

const PUSHED = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1";
const BROKEN = "1. e4 e5 2. Ke3 *\n\n1.d4 *\n";
const quiet = { onMessage() {} };

/** @param {string} text */
const jsonLines = (text) =>
  text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/**
 * The help of a finding may name a flag of the command, or an option of the package.
 * @param {{ help: string | null }} finding
 */
const withoutFlags = (finding) => ({ ...finding, help: finding.help !== null });

test("every case of the grammar gives what the command gives", () => {
  const folder = path.join(ROOT, "grammar-tests/cases");
  const names = fs.readdirSync(folder).map((name) => path.join(folder, name));
  assert.ok(names.length > 100);
  for (const name of names) {
    const source = { name, data: fs.readFileSync(name) };
    const findings = validate(source, quiet);
    const wanted = jsonLines(chesskit(["validate", "--format", "json", name])).slice(0, -1);
    assert.deepEqual(findings.map(withoutFlags), wanted.map(withoutFlags), name);
    if (findings.some((finding) => finding.rule === "not-chess")) continue;
    assert.equal(format(source, quiet), chesskit(["fmt", "--to-encoding", "utf-8", name]), name);
    try {
      gameHtml(source, quiet);
    } catch (error) {
      assert.ok(error instanceof ChesskitError && error.kind !== "internal", name);
    }
    const text = readText(source, quiet);
    assert.equal(fix(source, quiet), chesskit(["validate", "--fix"], text), name);
  }
});

test("rows are those of the command", () => {
  for (const name of ["classics.pgn", "variants.pgn", "analysed.pgn"]) {
    const text = fixture(name);
    assert.deepEqual(games(text, { onInvalid: "skip" }), jsonLines(chesskit(["export"], text)));
    assert.deepEqual(
      plies(text, { onInvalid: "skip" }),
      jsonLines(chesskit(["export", "--per", "ply"], text)),
    );
  }
});

test("a query selects plies, games and positions", () => {
  const text = '[White "Alpha"]\n\n1. e4 a6 2. e5 d5 3. exd6 *\n\n[White "Beta"]\n\n1. d4 *';
  assert.deepEqual(plies(text, { fields: ["ply", "san"], query: "en_passant" }), [
    { ply: 5, san: "exd6" },
  ]);
  assert.deepEqual(games(text, { fields: ["White"], where: "plies<2" }), [{ White: "Beta" }]);
  assert.deepEqual(positions("4k3/8/8/8/8/8/8/R3K3 w - - bm Ra8+;", { fields: ["bm_uci"] }), [
    { bm_uci: ["a1a8"] },
  ]);
  assert.equal(plies("1. e4 e5 *\n\n".repeat(40_000), { fields: ["fen_after"] }).length, 80_000);
});

test("no record is left out in silence", (context) => {
  assert.throws(() => games(BROKEN), {
    kind: "left-out",
    message: /1 record could not be used.*`Ke3` is illegal/,
  });
  assert.throws(() => format("<!DOCTYPE html><html></html>"), {
    kind: "left-out",
    message: /not-chess/,
  });
  const warn = context.mock.method(console, "warn", () => {});
  assert.deepEqual(games(BROKEN, { fields: ["record"], onInvalid: "report" }), [{ record: 2 }]);
  assert.match(format(BROKEN), /^1\. e4 e5 2\. Ke3 \*\n[\s\S]*\n1\. d4 \*\n/);
  assert.deepEqual(
    warn.mock.calls.map((call) => /`Ke3` is illegal/.test(call.arguments[0])),
    [true, true],
  );
});

test("fix changes nothing but the faults", () => {
  assert.equal(fix("\ufeff1.e4  d5\r\n2.Bb5 {😀} *\r\n"), "\ufeff1.e4  d5\r\n2.Bb5+ {😀} *\r\n");
  assert.equal(fix("1. e4 d5 2. Bb5 *", { allow: "missing-check" }), "1. e4 d5 2. Bb5 *");
});

test("options choose the rules and the form", () => {
  assert.equal(validate("1. e4 d5 2. Bb5 *", { deny: ["missing-check"] })[0].severity, "error");
  const future = '[Event "Open"]\n[Date "2204.05.01"]\n[White "A"]\n[Black "B"]\n\n1. e4 1-0';
  assert.ok(
    validate(future, { warn: "tournament" }).some((finding) => finding.rule === "future-date"),
  );
  assert.equal(
    format("1. e4 e5 2. Re2 {x} *", {
      language: "fr",
      toLanguage: "de",
      strip: ["all-tags", "comments"],
    }).trim(),
    "1. e4 e5 2. Ke2 *",
  );
});

test("a FEN follows the convention that is asked for", () => {
  assert.equal(normalizeFen(PUSHED), PUSHED.replace("e3", "-"));
  assert.equal(normalizeFen(PUSHED, { epMode: "always" }), PUSHED);
  assert.equal(
    normalizeFen("4k3/8/8/8/8/8/8/4K3 w K -", { repair: true, ...quiet }),
    "4k3/8/8/8/8/8/8/4K3 w - - 0 1",
  );
  for (const text of ["", "8/8 w", `${PUSHED}\n${PUSHED}`, "4k3/8/8/8/8/8/8/4K3 w K - 0 1"]) {
    assert.throws(() => normalizeFen(text, quiet), { kind: "argument" });
  }
});

test("ranges index a string, and count the bytes of anything else", () => {
  const text = `\ufeff{é😀}\r\n${fixture("slip.pgn").replace("Ann", "Ánn 😀")}`;
  const [finding] = inspect(text).findings;
  const [edit] = finding.corrections[0].edits;
  assert.equal(text.slice(finding.start, finding.end), "Ne5");
  assert.deepEqual([text.slice(edit.start, edit.end), edit.text], ["Nfd2", "Nbd2"]);
  for (const source of [{ name: "a.pgn", data: text }, [text]]) {
    assert.equal(inspect(source).findings[0].start, text.indexOf("Ne5"));
  }
  const wide = "{😀😀😀😀} 1. e4 e5 2. d4 *";
  assert.equal(gameHtml(wide, { offset: wide.indexOf("d4") }).move, 3);
  const bytes = Buffer.from(text);
  assert.equal(inspect(bytes).findings[0].start, bytes.indexOf("Ne5"));
});

test("a broken game is shown as far as it can be played", () => {
  const text = "1. e4 {<b>} e5 (1... c5 2. Nf3) 2. Ke3 Nc6 *";
  const moveAt = (/** @type {string} */ word) =>
    gameHtml(text, { offset: text.indexOf(word) }).move;
  assert.deepEqual(["1.", "e5", "1...", "Nf3", "Ke3"].map(moveAt), [0, 2, 1, 4, 2]);
  for (const unfinished of ['[White "Alpha"]\n\n1. e4 e5 2. Nf3', "1. e4 e5 (1... c5"]) {
    assert.equal(gameHtml(unfinished, { offset: unfinished.length }).move, 3);
  }
  assert.match(gameHtml(text).html, /&lt;b&gt;.*Ke3 Nc6/s);
  assert.equal(format(text, { html: true, ...quiet }).includes("<svg"), true);
});

test("warnings beyond the limit hide no error", () => {
  const { findings, summary } = inspect(`${"1. nf3 *\n\n".repeat(10)}1. e5 *`, { limit: 2 });
  assert.deepEqual(
    findings.map((finding) => finding.severity),
    ["warning", "warning", "error"],
  );
  assert.deepEqual([summary.records, summary.warnings, summary.errors], [11, 10, 1]);
});

test("a position plays, takes back and explains", () => {
  const position = new Position();
  assert.equal(position.legalMoves().length, 20);
  for (const move of ["f3", "e7e5", "g4"]) position.play(move);
  assert.throws(() => position.play("Ke6"), /`Ke6` is illegal/);
  assert.deepEqual([position.isLegal("Qh4"), position.isLegal("Qh5")], [true, false]);
  const before = position.clone();
  assert.deepEqual(position.play("Qh4"), {
    san: "Qh4#",
    uci: "d8h4",
    from: "d8",
    to: "h4",
    piece: "queen",
    promotion: null,
    capture: false,
  });
  assert.deepEqual(
    [position.ending(), position.outcome(), position.isCheck(), position.turn()],
    ["checkmate", "0-1", true, "white"],
  );
  assert.deepEqual(
    [position.pieceAt("h4"), before.pieceAt("h4")],
    [{ color: "black", role: "queen" }, null],
  );
  assert.equal(position.undo().san, "Qh4#");
  assert.equal(position.toFen(), before.toFen());
  assert.deepEqual(
    new Position(PUSHED).enPassant().map((field) => field.square),
    ["e3", null, null],
  );
  assert.equal(new Position("4k3/8/8/8/8/8/8/4K2R w K - 0 1").play("O-O").to, "g1");
  assert.match(new Position(undefined, { variant: "horde" }).toFen(), /PPPPPPPP\/PPPPPPPP w kq/);
  assert.equal(new Position(undefined, { chess960: true }).legalMoves().length, 20);
});

test("bad input throws an error, and leaves the module usable", () => {
  /** @type {any[]} */
  const wrong = [null, 5, {}, [1], () => {}, Symbol("s"), new Blob(["1. e4"]), "\ud800"];
  const position = new Position();
  const freed = new Position();
  freed.free();
  freed.free();
  /** @type {any} */
  const circle = {};
  circle.warn = circle;
  /** @type {any[]} */
  const wrongOptions = [circle, new Map([["deny", "x"]]), { onProgress: 5 }, { onMessage: "x" }];
  const calls = [
    ...wrongOptions.map((options) => () => validate("1. e4 *", options)),
    () => freed.turn(),
    () => freed.isLegal("e4"),
    ...wrong.flatMap((value) => [
      () => validate(value),
      () => games(value),
      () => normalizeFen(value),
      () => new Position(value),
      () => position.play(value),
      () => format("1. e4 *", { layout: value ?? "round" }),
    ]),
    () => validate("1. e4 *", /** @type {any} */ ({ langauge: "de" })),
    () => validate("1. e4 *", /** @type {any} */ (null)),
    () => validate("1. e4 *", { encoding: "latin1" }),
    () => validate("1. e4 *", { deny: "no-such-rule" }),
    () => games("1. e4 *", { limit: Number.NaN }),
    () => games("1. e4 *", { fields: [] }),
    () => games("1. e4 *", { query: `${"(".repeat(100_000)}check` }),
    () => fix(new Uint8Array([0, 1, 2, 0xff])),
    () => position.undo(),
  ];
  for (const call of calls) assert.throws(call, ChesskitError, String(call));
  assert.throws(() => games("1. e4 *", { query: 'White = "😀" and )' }), {
    kind: "argument",
    span: [17, 18],
  });
  assert.equal(
    validate(`1. e4 ${"(1. d4 ".repeat(5000)}*`).some((finding) => finding.severity === "error"),
    true,
  );
  assert.equal(position.play("e4").uci, "e2e4");
  assert.deepEqual(validate("1. e4 *"), []);
});

test("progress is reported, and an error of the callback stops the call", () => {
  const text = "1. e4 e5 *\n\n".repeat(100_000);
  /** @type {number[]} */
  const shares = [];
  validate(text, { onProgress: (done, total) => shares.push(done / total) });
  assert.ok(shares[0] < 1 && shares.at(-1) === 1);
  const stop = () => assert.fail("stop");
  assert.throws(() => validate(text, { onProgress: stop }), { message: "stop" });
  assert.deepEqual(validate(text), []);
});
