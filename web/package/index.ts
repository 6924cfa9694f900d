import { ChesskitError } from "./error.js";
import { checkOptions, checkString } from "./native.js";
import { countInUnits } from "./ranges.js";
import { decode, run, stringOf } from "./request.js";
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
  const text = stringOf(source);
  if (text !== undefined) {
    const ranges = inspection.findings.flatMap((finding) => [
      finding,
      ...finding.edits,
      ...finding.corrections.flatMap((correction) => correction.edits),
    ]);
    countInUnits(text, ranges);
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
 * All its text is escaped. `move` counts its moves up to the one that stands at `offset`, which
 * counts as a `Range` does.
 */
export function gameHtml(
  source: Source,
  options: ReadOptions & { offset?: number } = {},
): { html: string; move: number } {
  const text = stringOf(source);
  let { offset } = checkOptions(options);
  if (text !== undefined && typeof offset === "number" && offset > 0) {
    offset = new TextEncoder().encode(text.slice(0, offset)).length;
  }
  const inBytes = { ...options, offset };
  return JSON.parse(decode(run(source, inBytes, (request) => request.game_html())));
}

/** The source as one string: unpacked and decoded, and otherwise as it is. */
export function readText(source: Source, options: ReadOptions = {}): string {
  return decode(run(source, options, (request) => request.text()));
}

/** One FEN in its standard form, under an en-passant convention. */
export function normalizeFen(fen: string, options: NormalizeOptions = {}): string {
  try {
    return decode(
      run(checkString("a FEN", fen), options, (request) => request.normalize_fen()),
    ).trim();
  } catch (error) {
    if (!(error instanceof ChesskitError && error.kind === "left-out")) throw error;
    // The FEN is read as a record of a source, but to the caller it is an argument.
    const { messages } = error;
    const reason = messages.find((message) => message.finding)?.finding?.message;
    throw Object.assign(new ChesskitError("argument", reason ?? error.message), { messages });
  }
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
