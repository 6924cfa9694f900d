// The text field. It shows a short text whole, and a long one a part at a time.

import type { Range } from "../pkg/index.js";
import { drawBackdrop, lineAt } from "./backdrop.js";
import { byId, onClick, scrollWithin } from "./dom.js";
import type { Draft } from "./draft.js";
import { MAX_BYTES, PART_BYTES, TOO_LARGE } from "./limits.js";
import { notify } from "./notices.js";
import { Part } from "./part.js";
import { quick } from "./runner.js";

/** Bytes of the whole text, and the classes with which to mark them. */
export type Highlight = Range & { kind: string };

const ONLY_A_PART =
  "Only these lines are selected, and the text is longer. Copy, Download and Clear take all of it.";

const box = byId("editor");
const field = byId<HTMLTextAreaElement>("text");

export class Editor {
  readonly #draft: Draft;
  #part = new Part(new Blob(), { start: 0, end: 0, line: 1, text: "" });
  /** The text that the part belongs to. */
  #blob: Blob | undefined;
  #highlights: Highlight[] = [];
  #loads = 0;
  #lastInputType = "";

  /** `onCursor` is called when the user moves the cursor. */
  constructor(draft: Draft, onCursor: () => void) {
    this.#draft = draft;
    field.addEventListener("beforeinput", ({ inputType }) => {
      // If typing and deleting were one step, no Undo would bring back what was typed in it.
      const replaces = field.selectionStart !== field.selectionEnd;
      if (replaces || inputType !== this.#lastInputType) draft.endStep();
      this.#lastInputType = inputType;
    });
    field.addEventListener("input", () => {
      this.#blob = this.#part.edit(field.value);
      draft.change(this.#blob, this.cursor, "typing");
      this.#showPlace();
    });
    field.addEventListener("paste", (event) => this.#pasteLong(event));
    field.addEventListener("select", () => {
      const isAllSelected = field.selectionEnd - field.selectionStart === field.value.length;
      if (isAllSelected && !this.#part.isWhole) notify({ text: ONLY_A_PART, tone: "warning" });
    });
    field.addEventListener("click", onCursor);
    field.addEventListener("keyup", (event) => {
      if (/^(Arrow|Page|Home|End)/.test(event.key)) onCursor();
    });
    onClick("part-before", () => this.reveal(this.#part.start - 1));
    onClick("part-after", () => this.reveal(this.#part.end));
  }

  /** The byte at which the cursor stands. */
  get cursor(): number {
    return this.#part.byteAt(Math.min(field.selectionStart, this.#part.shown.length));
  }

  /** The text, if all of the current version is in the field. */
  get wholeText(): string | undefined {
    return this.#part.isWhole && this.#blob === this.#draft.current.blob
      ? this.#part.text
      : undefined;
  }

  /** Shows the current version, with these bytes selected and in view. */
  async reveal(start: number, end = start): Promise<void> {
    const { blob } = this.#draft.current;
    const load = ++this.#loads;
    if (
      blob !== this.#blob ||
      start < this.#part.start ||
      (start >= this.#part.end && !this.#part.isLast)
    ) {
      // A key that came before the new text would change the old one.
      field.readOnly = true;
      const { value: stretch } = await quick.run("stretchAt", {}, blob, start);
      if (load !== this.#loads) return;
      this.#part = new Part(blob, stretch);
      this.#blob = blob;
      field.value = this.#part.shown;
      this.highlight(this.#highlights);
      this.#showPlace();
    }
    field.readOnly = false;
    const index = this.#part.indexAt(start);
    field.setSelectionRange(index, this.#part.indexAt(end));
    const line = lineAt(this.#part.shown, index);
    scrollWithin(box, line.querySelector(".chosen") ?? line);
  }

  highlight(highlights: Highlight[]): void {
    this.#highlights = highlights;
    const part = this.#part;
    const inside = highlights.filter(({ start }) => start >= part.start && start <= part.end);
    const marks = inside.map(({ start, end, kind }) => ({
      start: part.indexAt(start),
      end: part.indexAt(end),
      kind,
    }));
    drawBackdrop(part.shown, part.line, marks);
  }

  focus(): void {
    field.focus({ preventScroll: true });
  }

  #showPlace(): void {
    const { line, shown, start, isLast, isWhole } = this.#part;
    const last = line + shown.trimEnd().split("\n").length - 1;
    byId("parts").hidden = isWhole;
    byId("part-label").textContent =
      `Lines ${line.toLocaleString("en")} to ${last.toLocaleString("en")} of a long text`;
    byId<HTMLButtonElement>("part-before").disabled = start === 0;
    byId<HTMLButtonElement>("part-after").disabled = isLast;
  }

  #pasteLong(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length < PART_BYTES || field.readOnly) return;
    event.preventDefault();
    const blob = this.#part.withInsertion(field.selectionStart, field.selectionEnd, text);
    if (blob.size > MAX_BYTES) notify({ text: TOO_LARGE, tone: "error" });
    else this.#draft.change(blob, this.cursor, "edit");
  }
}
