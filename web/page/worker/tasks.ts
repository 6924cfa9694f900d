// What the page asks of a worker. A text is a Blob in UTF-8, which crosses without a copy, and
// outlives a worker that is stopped. Places in it count bytes.

import * as chesskit from "../../pkg/index.js";
import {
  MAX_BYTES,
  MAX_FINDINGS,
  MAX_LISTED_RECORDS,
  MAX_SHOWN_GAME_BYTES,
  PART_BYTES,
  WHOLE_BYTES,
} from "../limits.js";
import type { Stretch } from "../part.js";

export interface Text {
  name: string;
  blob: Blob;
}

/** A game as the viewer takes it, a position with its en-passant fields, or why there is neither. */
export type View =
  | { html: string; move: number }
  | {
      fen: string;
      turn: string;
      state: string | null;
      fields: (chesskit.EnPassantField & { fen: string })[];
    }
  | { problem: string; line?: string };

const [LF, CR, BRACKET] = [0x0a, 0x0d, 0x5b];

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());
const sourceOf = async ({ name, blob }: Text) => ({ name, data: await bytesOf(blob) });

export async function open(options: chesskit.ReadOptions, files: File[]): Promise<Blob> {
  const sources = await Promise.all(files.map((blob) => sourceOf({ name: blob.name, blob })));
  const limited = { ...options, maxBytes: MAX_BYTES };
  const text = new Blob([chesskit.readText(sources, limited)]);
  const isZip = sources[0].data[0] === 0x50 && sources[0].data[1] === 0x4b;
  if (sources.length > 1 || isZip) reportCutFiles(sources, limited);
  return text;
}

/** Once files are joined, the text cannot show that one of them was cut off, or was not chess. */
function reportCutFiles(sources: chesskit.NamedData[], options: chesskit.ReadOptions): void {
  const faults = new Map<string, string>();
  const onMessage = ({ finding }: chesskit.Message) => {
    if (finding && ["truncated-game", "unclosed-comment", "not-chess"].includes(finding.rule)) {
      faults.set(finding.file, `in ${finding.file}, at line ${finding.line}: ${finding.message}`);
    }
  };
  try {
    chesskit.games(sources, { ...options, fields: ["record"], onInvalid: "report", onMessage });
  } catch (error) {
    // What is not chess fails the call at its end, and has been reported by then.
    if (!(error instanceof chesskit.ChesskitError && error.kind === "left-out")) throw error;
  }
  for (const text of faults.values()) options.onMessage?.({ kind: "notice", text });
}

export async function check(options: chesskit.ValidateOptions, text: Text) {
  return chesskit.inspect(await sourceOf(text), { ...options, limit: MAX_FINDINGS });
}

export async function fix(options: chesskit.ValidateOptions, text: Text): Promise<Blob> {
  return new Blob([chesskit.fix(await sourceOf(text), options)]);
}

export async function format(options: chesskit.FormatOptions, text: Text): Promise<Blob> {
  return new Blob([chesskit.format(await sourceOf(text), options)]);
}

/** The byte at which each record starts. With a query, each that matches, or is broken and may match. */
export async function find(options: chesskit.SelectOptions, text: Text): Promise<Uint32Array> {
  const rows = chesskit.games(await sourceOf(text), {
    ...options,
    fields: ["record", "byte_offset"],
    onInvalid: "keep",
    limit: MAX_LISTED_RECORDS,
  });
  return Uint32Array.from(
    rows.filter((row) => row.record !== null),
    (row) => Number(row.byte_offset),
  );
}

/** What the list shows of each record: its main tags, or without any the start of its text. */
export function describe(options: chesskit.ReadOptions, records: Blob[]) {
  const fields = ["White", "Black", "Result", "Event", "Round", "Date", "ChapterName"] as const;
  const described = records.map(async (record) => {
    const head = await record.slice(0, 4096).text();
    const tags = chesskit.games(head, { ...options, from: "pgn", fields, onInvalid: "keep" }).at(0);
    return { tags, start: head.trim().slice(0, 100) };
  });
  return Promise.all(described);
}

export async function view(
  options: chesskit.ReadOptions,
  record: Blob,
  offset: number,
): Promise<View> {
  if (record.size > MAX_SHOWN_GAME_BYTES) return { problem: "This game is too long for the board" };
  try {
    return chesskit.gameHtml(await bytesOf(record), { ...options, offset });
  } catch (error) {
    if (!(error instanceof chesskit.ChesskitError)) throw error;
    // Only a position line is the wrong argument for `gameHtml`.
    if (error.kind !== "argument") return { problem: "This game has no position to start from" };
    return viewPosition(options, (await record.text()).trim().split(/[\r\n]/)[0]);
  }
}

function viewPosition({ variant, chess960, onMessage }: chesskit.ReadOptions, line: string): View {
  const normalize = (style: chesskit.FenStyle) =>
    chesskit.normalizeFen(line, { variant, chess960, onMessage, ...style });
  try {
    const fen = normalize({ epMode: "always" });
    // File letters name the castling rooks beyond doubt, in Chess960 too.
    const position = new chesskit.Position(normalize({ epMode: "always", castling: "shredder" }), {
      variant,
    });
    const fields = position
      .enPassant()
      .map((field) => ({ ...field, fen: normalize({ epMode: field.mode }) }));
    return {
      fen,
      fields,
      turn: position.turn(),
      state: position.ending() ?? (position.isCheck() ? "check" : null),
    };
  } catch (error) {
    if (!(error instanceof chesskit.ChesskitError)) throw error;
    return { problem: error.messages.at(0)?.finding?.message ?? error.message, line };
  }
}

/** The part of a text that holds a byte, which for a short text is all of it. */
export async function stretchAt(
  _: chesskit.ReadOptions,
  blob: Blob,
  offset: number,
): Promise<Stretch> {
  let [start, end] = [0, blob.size];
  if (blob.size > WHOLE_BYTES) {
    const byte = Math.min(offset, blob.size - 1);
    let index = Math.floor(byte / PART_BYTES);
    if (byte < (await cut(blob, index))) index--;
    [start, end] = [await cut(blob, index), await cut(blob, index + 1)];
  }
  const before = await bytesOf(blob.slice(0, start));
  let line = 1;
  for (let at = 0; at < start; at++) {
    if (before[at] === LF || (before[at] === CR && before[at + 1] !== LF)) line++;
  }
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    await bytesOf(blob.slice(start, end)),
  );
  return { start, end, line, text };
}

/** Where a part starts: before tags that follow an empty line, or else before a line or a character. */
async function cut(blob: Blob, index: number): Promise<number> {
  const from = index * PART_BYTES;
  if (from === 0 || from >= blob.size) return Math.min(from, blob.size);
  const bytes = await bytesOf(blob.slice(from, from + PART_BYTES));
  const startsLine = (at: number) => bytes[at - 1] === LF;
  const followsEmptyLine = (at: number) =>
    startsLine(at) && startsLine(at - (bytes[at - 2] === CR ? 2 : 1));
  const places = [
    bytes.findIndex((byte, at) => byte === BRACKET && followsEmptyLine(at)),
    bytes.findIndex((_, at) => startsLine(at)),
    bytes.findIndex((byte) => byte !== LF && (byte & 0xc0) !== 0x80),
  ];
  return from + (places.find((at) => at >= 0) ?? bytes.length);
}
