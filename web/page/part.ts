// The part of a text that is in the editor. The library counts bytes, JavaScript counts UTF-16
// units, and a text field turns every line end into LF. This file converts among the three.

/** A stretch of a text, with the byte and the line at which it starts. */
export interface Stretch {
  start: number;
  end: number;
  line: number;
  text: string;
}

const withLineFeeds = (text: string) => text.replace(/\r\n?/g, "\n");

export class Part {
  readonly start: number;
  readonly line: number;
  readonly #before: Blob;
  readonly #after: Blob;
  /** The text with its own line ends. */
  text: string;
  /** The text as the field has it. */
  shown: string;
  /** For each index of `shown` and for its end, the index in `text` and the byte in the part. */
  #places: { indexes: Uint32Array; bytes: Uint32Array } | undefined;

  constructor(whole: Blob, stretch: Stretch) {
    this.start = stretch.start;
    this.line = stretch.line;
    this.#before = whole.slice(0, stretch.start);
    this.#after = whole.slice(stretch.end);
    this.text = stretch.text;
    this.shown = withLineFeeds(stretch.text);
  }

  get end(): number {
    return this.byteAt(this.shown.length);
  }

  get isLast(): boolean {
    return this.#after.size === 0;
  }

  get isWhole(): boolean {
    return this.start === 0 && this.isLast;
  }

  byteAt(index: number): number {
    return this.start + this.#measure().bytes[index];
  }

  /** The index in `shown` of a byte of the whole text, or the nearest end of the part. */
  indexAt(byte: number): number {
    return Math.max(0, lastAtMost(this.#measure().bytes, byte - this.start));
  }

  /** Takes the new content of the field, and returns the whole text. Unchanged lines keep their ends. */
  edit(shown: string): Blob {
    const old = this.shown;
    const shortest = Math.min(old.length, shown.length);
    let head = 0;
    while (head < shortest && old[head] === shown[head]) head++;
    let tail = 0;
    while (head + tail < shortest && old.at(-1 - tail) === shown.at(-1 - tail)) tail++;

    const { indexes } = this.#measure();
    const lineEnd = this.text.match(/\r\n?|\n/)?.[0] ?? "\n";
    const typed = shown.slice(head, shown.length - tail).replaceAll("\n", lineEnd);
    const text =
      this.text.slice(0, indexes[head]) + typed + this.text.slice(indexes[old.length - tail]);
    // In a text with mixed line ends, a CR and an LF may have met, and would count as one.
    this.text = withLineFeeds(text) === shown ? text : shown.replaceAll("\n", lineEnd);
    this.shown = shown;
    this.#places = undefined;
    return new Blob([this.#before, this.text, this.#after]);
  }

  /** The whole text with a long insertion, which is not to pass through the field. */
  withInsertion(from: number, to: number, insertion: string): Blob {
    const { indexes } = this.#measure();
    return new Blob([
      this.#before,
      this.text.slice(0, indexes[from]),
      insertion,
      this.text.slice(indexes[to]),
      this.#after,
    ]);
  }

  #measure() {
    if (this.#places) return this.#places;
    const indexes = new Uint32Array(this.shown.length + 1);
    const bytes = new Uint32Array(this.shown.length + 1);
    for (let at = 0; at < this.shown.length; at++) {
      const unit = this.text.charCodeAt(indexes[at]);
      const isPair = unit === 0x0d && this.text[indexes[at] + 1] === "\n";
      const isHalf = unit >= 0xd800 && unit < 0xe000;
      indexes[at + 1] = indexes[at] + (isPair ? 2 : 1);
      bytes[at + 1] = bytes[at] + (isPair || isHalf ? 2 : unit < 0x80 ? 1 : unit < 0x800 ? 2 : 3);
    }
    this.#places = { indexes, bytes };
    return this.#places;
  }
}

/** The index of the last number that is at most `value`, or -1. The numbers are in order. */
export function lastAtMost(numbers: Uint32Array, value: number): number {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
