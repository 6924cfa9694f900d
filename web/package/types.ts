/** What a file holds. Bytes may be in any common encoding, and in zstd, gzip, bzip2 or zip. */
export type Data = string | ArrayBuffer | ArrayBufferView;

/** Data with the name that findings and messages give it. Unnamed data is called `<text>`. */
export interface NamedData {
  name: string;
  data: Data;
}

/** PGN, FEN or EPD. The inputs of an array are read one after the other. */
export type Source = Data | NamedData | readonly (Data | NamedData)[];

export type Color = "white" | "black";
export type Role = "pawn" | "knight" | "bishop" | "rook" | "queen" | "king";
export type Variant =
  | "standard"
  | "crazyhouse"
  | "atomic"
  | "antichess"
  | "horde"
  | "racing-kings"
  | "king-of-the-hill"
  | "three-check";

/**
 * When a FEN has an en-passant square: after every double push, if a pawn stands beside the pushed
 * one, or if the capture is legal.
 */
export type EpMode = "always" | "capturable" | "legal";

export interface RulesOfPlay {
  /** The rules for positions, and for games without a Variant tag. */
  variant?: Variant | undefined;
  chess960?: boolean | undefined;
}

export interface FenStyle {
  /** The default is `legal`. */
  epMode?: EpMode | undefined;
  castling?: "xfen" | "shredder" | undefined;
}

export interface ReadOptions extends RulesOfPlay {
  /** The language of the piece letters, such as `de`. By default each game's moves decide. */
  language?: string | undefined;
  /** The encoding of bytes, such as `windows-1251`. By default it is guessed for each record. */
  encoding?: string | undefined;
  /** The notation, instead of detecting it. */
  from?: "pgn" | "fen" | "epd" | undefined;
  /** The most bytes that the source may have once it is unpacked. The default is 500,000,000. */
  maxBytes?: number | undefined;
  /** Is called for unpacking, and then for reading. To stop the call, throw an error. */
  onProgress?: ((done: number, total: number) => void) | undefined;
  /** Gets each message. Without it, one `console.warn` has those that are not a summary. */
  onMessage?: ((message: Message) => void) | undefined;
}

type Names = string | readonly string[] | undefined;

export interface ValidateOptions extends ReadOptions {
  /** Rules that are to be warnings. `tournament` stands for all that compare an event's games. */
  warn?: Names;
  /** Rules that are to be errors. */
  deny?: Names;
  /** Rules that are to be off. */
  allow?: Names;
  /** The convention that en-passant fields must follow. By default any is accepted. */
  epMode?: EpMode | undefined;
}

export interface InspectOptions extends ValidateOptions {
  /** How many errors to return, and how many warnings. The default is 1,000. */
  limit?: number | undefined;
}

export interface SelectOptions extends ReadOptions {
  /** Comparisons such as `WhiteElo>=2500`. */
  where?: Names;
  /** Queries such as `check and Q = 0`. */
  query?: Names;
  /** Whether a query searches variations too. */
  inVariations?: boolean | undefined;
  /** Stops after this many selected records. */
  limit?: number | undefined;
}

export type Part =
  | "comments"
  | "nags"
  | "variations"
  | "commands"
  | "clocks"
  | "evals"
  | "tags"
  | "all-tags"
  | "move-numbers"
  | "results"
  | "checks";

export interface FormatOptions extends SelectOptions, FenStyle {
  strip?: Part | readonly Part[] | undefined;
  layout?: "wrapped" | "lines" | "one-line" | undefined;
  width?: number | undefined;
  notation?: "san" | "lan" | "uci" | "figurine" | undefined;
  /** Whether to write one HTML page, with a board that replays the games. */
  html?: boolean | undefined;
  /** The language in which to write the piece letters. */
  toLanguage?: string | undefined;
  /** Whether to drop castling and en-passant rights that the board rules out. */
  repair?: boolean | undefined;
}

export interface NormalizeOptions extends RulesOfPlay, FenStyle {
  /** Whether to drop castling and en-passant rights that the board rules out. */
  repair?: boolean | undefined;
  onMessage?: ((message: Message) => void) | undefined;
}

export interface RowOptions<Field extends string> extends SelectOptions, FenStyle {
  /** Tags, opcodes, and the fields that the manual lists. */
  fields?: readonly Field[] | undefined;
  /**
   * What becomes of a record that cannot be replayed. By default the call throws an error. `report`
   * leaves it out with a message, `skip` without one, and `keep` gives it a row without moves.
   */
  onInvalid?: "fail" | "stop" | "report" | "skip" | "keep" | undefined;
}

export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };
export type Row<Field extends string = string> = Record<Field, Value>;

/** Lines and columns count from 1, and columns count characters. */
export interface Place {
  line: number;
  column: number;
  end_column: number;
  /** The number of the game or position line, from 1. Text outside any record has none. */
  record: number | null;
  message: string;
}

/** Another move in place of a written one, under which the rest of a broken line can be played. */
export interface Repair {
  ply: number;
  line: number;
  column: number;
  written: string;
  move: string;
}

/** Something that is wrong, with the keys of `chesskit validate --format json`. */
export interface Finding extends Place {
  type: "finding";
  file: string;
  rule: string;
  severity: "error" | "warning";
  help: string | null;
  /** Whether `fix` mends it. */
  fixable: boolean;
  repairs?: Repair[];
  related?: (Place & { file?: string })[];
}

/** Indexes into a source that is one string, named or not. For any other, bytes of its text in UTF-8. */
export interface Range {
  start: number;
  end: number;
}

export interface Edit extends Range {
  text: string;
}

/** A finding with what an editor needs. The edits of one list are in order, and do not overlap. */
export interface DetailedFinding extends Finding, Range {
  /** The position that explains it, such as the one in which a move is illegal. */
  fen: string | null;
  /** As in `Tal vs ?`. */
  players: string | null;
  /** What `fix` would do about it. */
  edits: Edit[];
  /** For a move that cannot be played, the guesses at the mistake, the likeliest first. */
  corrections: { text: string; edits: Edit[] }[];
}

export interface Summary {
  /** Games and position lines. */
  records: number;
  /** The records with an error. */
  invalid: number;
  /** The games of variants that are not supported. */
  skipped: number;
  errors: number;
  warnings: number;
  /** The number of findings of each rule that has any. */
  rules: Record<string, number>;
}

export interface Inspection {
  findings: DetailedFinding[];
  /** It counts the findings beyond the limit too. */
  summary: Summary;
}

/** Something that a call says besides its result. */
export interface Message {
  /**
   * A `finding` says why a record was left out or copied as it is, and `encoding` that one was
   * guessed. A `summary` says what was done as asked, and a `notice` anything else.
   */
  kind: "finding" | "encoding" | "summary" | "notice";
  text: string;
  finding?: Finding;
}

export interface Move {
  san: string;
  uci: string;
  /** A drop has none. */
  from: string | null;
  to: string;
  piece: Role;
  promotion: Role | null;
  capture: boolean;
}

export interface EnPassantField {
  mode: EpMode;
  square: string | null;
  reason: string;
}
