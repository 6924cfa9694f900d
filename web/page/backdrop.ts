// The line numbers and the marks. A text field can draw neither, so they lie behind it, on an
// invisible copy of its text that wraps in the same places.

import { byId, make } from "./dom.js";

/** Indexes of the text, and the classes to give what lies between them. */
export interface Mark {
  start: number;
  end: number;
  kind: string;
}

const backdrop = byId("backdrop");
/** What each line shows, so that typing redraws only the lines that change. */
let drawn: string[] = [];

function drawLine(text: string, marks: Mark[]): HTMLElement {
  const line = make("div", "");
  const cuts = [
    ...new Set([0, text.length, ...marks.flatMap((mark) => [mark.start, mark.end])]),
  ].sort((a, b) => a - b);
  for (const [index, start] of cuts.entries()) {
    const piece = text.slice(start, cuts[index + 1] ?? start);
    const over = marks.filter(
      (mark) => mark.start === start || (mark.start < start && start < mark.end),
    );
    line.append(
      over.length > 0 ? make("mark", over.map((mark) => mark.kind).join(" "), piece) : piece,
    );
  }
  return line;
}

export function drawBackdrop(text: string, firstLine: number, marks: Mark[]): void {
  const waiting = marks.toSorted((a, b) => b.start - a.start);
  let start = 0;
  const lines = text.split("\n").map((line) => {
    // A mark that runs over several lines is drawn on its first.
    const own: Mark[] = [];
    for (
      let mark = waiting.at(-1);
      mark && mark.start <= start + line.length;
      mark = waiting.at(-1)
    ) {
      own.push({
        start: mark.start - start,
        end: Math.min(mark.end - start, line.length),
        kind: mark.kind,
      });
      waiting.pop();
    }
    start += line.length + 1;
    return { line, own, key: own.length > 0 ? `${line}\n${JSON.stringify(own)}` : line };
  });

  const elements = [...backdrop.children];
  let tail = 0;
  while (
    tail < Math.min(lines.length, drawn.length) &&
    lines.at(-1 - tail)?.key === drawn.at(-1 - tail)
  )
    tail++;
  const [oldEnd, newEnd] = [drawn.length - tail, lines.length - tail];
  for (const element of elements.slice(newEnd, oldEnd)) element.remove();
  for (const [index, { line, own, key }] of lines.slice(0, newEnd).entries()) {
    if (index >= oldEnd) backdrop.insertBefore(drawLine(line, own), elements[oldEnd] ?? null);
    else if (key !== drawn[index]) elements[index].replaceWith(drawLine(line, own));
  }
  drawn = lines.map(({ key }) => key);

  const sheet = backdrop.parentElement;
  sheet?.style.setProperty("--lines-before", String(firstLine - 1));
  sheet?.style.setProperty(
    "--digits",
    String(Math.max(2, String(firstLine + lines.length).length)),
  );
}

/** The element of the line that holds an index of the text. */
export function lineAt(text: string, index: number): Element {
  return backdrop.children[text.slice(0, index).split("\n").length - 1];
}
