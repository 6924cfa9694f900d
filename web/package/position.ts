import { Board } from "#native";
import { ChesskitError } from "./error.js";
import { callNative, checkString, optionsAsJson, restarts } from "./native.js";
import type { Color, EnPassantField, FenStyle, Move, Role, RulesOfPlay } from "./types.js";

function textOf(move: string | Move): string {
  return checkString("a move", typeof move === "object" ? move?.uci : move);
}

/**
 * A position that can be played from. It remembers the moves that led to it. A move is a `Move`, or
 * its SAN or UCI. What is refused throws an error, and changes nothing.
 */
export class Position {
  #board: Board | undefined;
  readonly #restarts = restarts;

  /** Without a FEN, it is the start of a game. */
  constructor(fen = "startpos", options: RulesOfPlay = {}) {
    this.#board = callNative(() => new Board(checkString("a FEN", fen), optionsAsJson(options)));
  }

  #use<T>(work: (board: Board) => T): T {
    const board = this.#board;
    if (!board) throw new ChesskitError("argument", "this position has been freed");
    if (this.#restarts !== restarts) {
      throw new ChesskitError("internal", "this position was lost when the module started afresh");
    }
    return callNative(() => work(board));
  }

  toFen(options: FenStyle = {}): string {
    return this.#use((board) => board.fen(optionsAsJson(options)));
  }

  toString(): string {
    return this.toFen();
  }

  /** The FEN under `always`, which loses no square. */
  toJSON(): string {
    return this.toFen({ epMode: "always" });
  }

  /** An image of the board that refers to nothing outside itself. */
  toSvg(bottom: Color = "white"): string {
    return this.#use((board) => board.svg(checkString("a colour", bottom)));
  }

  /** The legal move that a text names. Otherwise the error says why there is none. */
  parseMove(move: string | Move): Move {
    return JSON.parse(this.#use((board) => board.parse_move(textOf(move))));
  }

  isLegal(move: string | Move): boolean {
    const text = textOf(move);
    try {
      this.parseMove(text);
      return true;
    } catch (error) {
      if (this.#board && error instanceof ChesskitError && error.kind === "argument") return false;
      throw error;
    }
  }

  legalMoves(): Move[] {
    return JSON.parse(this.#use((board) => board.legal_moves()));
  }

  play(move: string | Move): Move {
    return JSON.parse(this.#use((board) => board.play(textOf(move))));
  }

  /** Takes back the last move, and returns it. */
  undo(): Move {
    return JSON.parse(this.#use((board) => board.undo()));
  }

  turn(): Color {
    return this.#use((board) => board.turn()) as Color;
  }

  pieceAt(square: string): { color: Color; role: Role } | null {
    return JSON.parse(this.#use((board) => board.piece_at(checkString("a square", square))));
  }

  isCheck(): boolean {
    return this.#use((board) => board.is_check());
  }

  /** How often the position has stood, this time included. */
  repetitions(): number {
    return this.#use((board) => board.repetitions());
  }

  /** Such as `checkmate` or `stalemate`, or a draw that can be claimed, such as `repetition`. */
  ending(): string | null {
    return this.#use((board) => board.ending()) ?? null;
  }

  /** `1-0`, `0-1` or `1/2-1/2`, once the game is over without a claim. */
  outcome(): string | null {
    return this.#use((board) => board.outcome()) ?? null;
  }

  /** The en-passant square under each of the three conventions, with the reason. */
  enPassant(): EnPassantField[] {
    return JSON.parse(this.#use((board) => board.en_passant()));
  }

  clone(): Position {
    const copy = new Position();
    copy.free();
    copy.#board = this.#use((board) => board.copy());
    return copy;
  }

  /** Gives its memory back at once, and ends its use. Otherwise the garbage collector does that. */
  free(): void {
    if (this.#restarts === restarts) this.#board?.free();
    this.#board = undefined;
  }
}
