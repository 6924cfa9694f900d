import type { Range } from "./types.js";

/** Changes ranges that count the bytes of `text` in UTF-8 into ranges of its indexes. */
export function countInUnits(text: string, ranges: Range[]): void {
  const offsets = ranges.flatMap((range) => [range.start, range.end]).sort((a, b) => a - b);
  const indexes = new Map<number, number>();
  let bytes = 0;
  let index = 0;
  for (const offset of offsets) {
    while (bytes < offset) {
      const unit = text.charCodeAt(index++);
      const isHalf = unit >= 0xd800 && unit < 0xe000;
      bytes += unit < 0x80 ? 1 : unit < 0x800 || isHalf ? 2 : 3;
    }
    indexes.set(offset, index);
  }
  for (const range of ranges) {
    range.start = indexes.get(range.start) ?? 0;
    range.end = indexes.get(range.end) ?? 0;
  }
}
