import { checkString } from "./native.js";
import { countInUnits } from "./ranges.js";
import { decode, run } from "./request.js";
import type {
  Finding,
  FormatOptions,
  Inspection,
  InspectOptions,
  NormalizeOptions,
  ReadOptions,
  Row,
  RowOptions,
  Source,
  ValidateOptions,
} from "./types.js";

export { ChesskitError, type ErrorKind } from "./error.js";
export { Position } from "./position.js";
export type * from "./types.js";

/** Everything that is wrong with a source, in the order of its text. */
export function validate(source: Source, options: ValidateOptions = {}): Finding[] {
  return JSON.parse(decode(run(source, options, (request) => request.validate())));
}

/** As `validate`, for an editor: the first findings with their ranges and edits, and the totals. */
export function inspect(source: Source, options: InspectOptions = {}): Inspection {
  const inspection: Inspection = JSON.parse(
    decode(run(source, options, (request) => request.inspect())),
  );
  if (typeof source === "string") {
    const ranges = inspection.findings.flatMap((finding) => [
      finding,
      ...finding.edits,
      ...finding.corrections.flatMap((correction) => correction.edits),
    ]);
    countInUnits(source, ranges);
  }
  return inspection;
}

/** The text with every fix that cannot change a game. All else stays as it is, errors too. */
export function fix(source: Source, options: ValidateOptions = {}): string {
  return decode(run(source, options, (request) => request.fix()));
}

/** The records in canonical form. One with an error is copied as it is, with a message. */
export function format(source: Source, options: FormatOptions = {}): string {
  return decode(run(source, options, (request) => request.format()));
}

/**
 * The first game as one `<article>` of the page that `format` writes, as far as it can be played.
 * All its text is escaped. `move` counts its moves up to the one that stands at `offset`, a byte of
 * the game's text.
 */
export function gameHtml(
  source: Source,
  options: ReadOptions & { offset?: number } = {},
): { html: string; move: number } {
  return JSON.parse(decode(run(source, options, (request) => request.game_html())));
}

/** The source as one string: unpacked and decoded, and otherwise as it is. */
export function readText(source: Source, options: ReadOptions = {}): string {
  return decode(run(source, options, (request) => request.text()));
}

/** One FEN in its standard form, under an en-passant convention. */
export function normalizeFen(fen: string, options: NormalizeOptions = {}): string {
  return decode(
    run(checkString("a FEN", fen), options, (request) => request.normalize_fen()),
  ).trim();
}

function rows<Field extends string>(
  per: string,
  source: Source,
  options: RowOptions<Field>,
): Row<Field>[] {
  const lines = run(source, options, (request) => request.rows(per));
  const all: Row<Field>[] = [];
  // All rows together may be longer than a string can be, so they are decoded in blocks.
  for (let start = 0; start < lines.length; ) {
    const end = lines.indexOf(0x0a, start + (1 << 20)) + 1 || lines.length;
    for (const line of decode(lines.subarray(start, end - 1)).split("\n"))
      all.push(JSON.parse(line));
    start = end;
  }
  return all;
}

/** An object for each selected game. */
export function games<const Field extends string = string>(
  source: Source,
  options: RowOptions<Field> = {},
): Row<Field>[] {
  return rows("game", source, options);
}

/** An object for each ply. With a query about moves or positions, for each ply that matches. */
export function plies<const Field extends string = string>(
  source: Source,
  options: RowOptions<Field> = {},
): Row<Field>[] {
  return rows("ply", source, options);
}

/** An object for each selected line of FEN or EPD. */
export function positions<const Field extends string = string>(
  source: Source,
  options: RowOptions<Field> = {},
): Row<Field>[] {
  return rows("position", source, options);
}
