// The text that is being worked on, and its history.

import type { Edit } from "../pkg/index.js";
import type { Text } from "./worker/tasks.js";

export interface Version extends Text {
  /** The language of its piece letters, or "" to detect it. `Rf1` is another move in French. */
  language: string;
  /** The byte at which it differs from the version before. */
  place: number;
  /** The files that it is the text of, as long as nothing has changed. */
  files?: File[];
  isExample?: boolean;
}

/** `typing` is in the editor already, `edit` is any other change, and `new` is another text. */
export type Cause = "typing" | "edit" | "new";

const KEPT_VERSIONS = 200;
/** Keys that follow each other sooner than this are undone together. */
const PAUSE_MS = 1000;

export class Draft {
  #versions: Version[] = [];
  #index = -1;
  #lastTyped = Number.NEGATIVE_INFINITY;
  readonly #onChange: (cause: Cause, place: number) => void;

  constructor(onChange: (cause: Cause, place: number) => void) {
    this.#onChange = onChange;
  }

  get current(): Version {
    return this.#versions[this.#index];
  }

  get canUndo(): boolean {
    return this.#index > 0;
  }

  get canRedo(): boolean {
    return this.#index < this.#versions.length - 1;
  }

  set(version: Version, cause: Cause): void {
    const continues = cause === "typing" && performance.now() - this.#lastTyped < PAUSE_MS;
    this.#lastTyped = cause === "typing" ? performance.now() : Number.NEGATIVE_INFINITY;
    const earlier = this.#versions.slice(0, continues ? this.#index : this.#index + 1);
    this.#versions = [...earlier, version].slice(-KEPT_VERSIONS);
    this.#index = this.#versions.length - 1;
    this.#onChange(cause, version.place);
  }

  /** Keeps the next key from being undone together with those before it. */
  endStep(): void {
    this.#lastTyped = Number.NEGATIVE_INFINITY;
  }

  change(blob: Blob, place: number, cause: Cause, language = this.current.language): void {
    this.set({ name: this.current.name, blob, place, language }, cause);
  }

  /** The edits are in order, and count the bytes of the current version. */
  apply(edits: Edit[]): void {
    const { blob } = this.current;
    const pieces = edits.flatMap((edit, index) => [
      blob.slice(edits[index - 1]?.end ?? 0, edit.start),
      edit.text,
    ]);
    this.change(new Blob([...pieces, blob.slice(edits.at(-1)?.end)]), edits[0].start, "edit");
  }

  undo(): void {
    if (this.canUndo) this.#go(this.#index - 1, this.current.place);
  }

  redo(): void {
    if (this.canRedo) this.#go(this.#index + 1, this.#versions[this.#index + 1].place);
  }

  #go(index: number, place: number): void {
    this.#index = index;
    this.endStep();
    this.#onChange("edit", place);
  }
}
