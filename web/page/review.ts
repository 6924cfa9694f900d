// Checking the text after each change, and keeping the editor, the lists and the board on one place.

import type { DetailedFinding, Edit } from "../pkg/index.js";
import { button } from "./dom.js";
import type { Cause, Draft, Version } from "./draft.js";
import { Editor } from "./editor.js";
import {
  inListOrder,
  markFinding,
  setFindingsStale,
  showFindings,
  showNoFindings,
} from "./findings.js";
import { GameList, type Records, recordAt } from "./games.js";
import { Job } from "./jobs.js";
import { WHOLE_BYTES } from "./limits.js";
import { notify, reportError } from "./notices.js";
import { lastAtMost } from "./part.js";
import { quick, Stopped } from "./runner.js";
import { forChecking, forReading } from "./settings.js";
import { scrollToBoard, setStageStale, showView } from "./stage.js";

/** How long a pause in typing starts a check, in a short text and in a long one. */
const [SHORT_PAUSE_MS, LONG_PAUSE_MS] = [150, 700];

export class Review {
  readonly editor: Editor;
  readonly #draft: Draft;
  readonly #games = new GameList((index) => this.#chooseRecord(index));
  readonly #job = new Job();
  /** These two are of the current version, or empty. */
  #findings: DetailedFinding[] = [];
  #records: Records | undefined;
  #chosen: DetailedFinding | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #checks = 0;
  #views = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.editor = new Editor(draft, () => {
      this.#mark(undefined);
      void this.#showBoard(this.editor.cursor);
    });
  }

  /** Forgets what is known of the text, and checks it anew. */
  async restart(cause: Cause, place: number): Promise<void> {
    const version = this.#draft.current;
    const check = ++this.#checks;
    // A board that is still on its way belongs to the earlier text.
    this.#views++;
    clearTimeout(this.#timer);
    this.#job.cancel();
    this.#findings = [];
    this.#records = undefined;
    this.#mark(undefined);
    setFindingsStale(true);
    setStageStale(true);
    if (cause === "typing") {
      const pause = version.blob.size > WHOLE_BYTES ? LONG_PAUSE_MS : SHORT_PAUSE_MS;
      this.#timer = setTimeout(() => this.#check(version, cause, check), pause);
      return;
    }
    if (cause === "new") {
      showNoFindings("Checking…");
      void this.#games.show(undefined);
      showView({ problem: "" });
    }
    await this.editor.reveal(place);
    if (check === this.#checks) void this.#check(version, cause, check);
  }

  async #check(version: Version, cause: Cause, check: number): Promise<void> {
    const text = { name: version.name, blob: version.blob };
    try {
      if (text.blob.size === 0) {
        showNoFindings("Nothing to check yet");
        showView({ problem: "Games and positions appear here." });
        setStageStale(false);
        return await this.#games.show(undefined);
      }
      const { value: inspection } = await this.#job.run("Checking", text.blob.size, (runner) =>
        runner.run("check", forChecking(), text),
      );
      this.#findings = inspection.findings;
      showFindings(inspection, {
        choose: (finding) => this.#chooseFinding(finding),
        correct: (edits, words) => check === this.#checks && this.#correct(edits, words),
        showRecord: (record) => this.#chooseRecord(record - 1),
      });
      this.#mark(undefined);
      const first = inListOrder(inspection.findings).at(0);
      if (cause === "new" && first) await this.#chooseFinding(first);
      if (check !== this.#checks) return;

      const { value: starts } = await this.#job.run("Listing the games", text.blob.size, (runner) =>
        runner.run("find", forReading(), text),
      );
      const errors = inspection.findings.filter((finding) => finding.severity === "error");
      this.#records = { text, starts, broken: new Set(errors.map((finding) => finding.record)) };
      await Promise.all([
        this.#games.show(this.#records),
        this.#showBoard(this.#chosen?.start ?? this.editor.cursor),
      ]);
    } catch (error) {
      if (check !== this.#checks) return;
      const again = () => this.restart("edit", this.editor.cursor);
      void this.#games.show(undefined);
      setStageStale(false);
      if (this.#findings.length === 0)
        showNoFindings("Not checked. ", button("link", again, "Check now"));
      if (error instanceof Stopped) notify({ text: "Stopped.", action: ["Start again", again] });
      else reportError(error);
    }
  }

  async #chooseFinding(finding: DetailedFinding): Promise<void> {
    if (!this.#findings.includes(finding)) return;
    if (finding === this.#chosen) this.editor.focus();
    this.#mark(finding);
    await Promise.all([
      this.editor.reveal(finding.start, finding.end),
      this.#showBoard(finding.start),
    ]);
  }

  async #chooseRecord(index: number): Promise<void> {
    const start = this.#records?.starts[index];
    if (start === undefined) return;
    this.#mark(undefined);
    await Promise.all([this.editor.reveal(start), this.#showBoard(start)]);
    scrollToBoard();
  }

  #correct(edits: Edit[], words: string): void {
    this.#draft.apply(edits);
    const text = `Corrected: ${words}. This is a guess, so compare it with the scoresheet.`;
    // The button that was pressed is about to go, and the keyboard needs a place to go on from.
    notify({ text, action: ["Undo", () => this.#draft.undo()] })?.focus({ preventScroll: true });
  }

  #mark(chosen: DetailedFinding | undefined): void {
    this.#chosen = chosen;
    markFinding(chosen);
    const marks = this.#findings.map((finding) => ({
      start: finding.start,
      end: finding.end,
      kind: finding.severity + (finding === chosen ? " chosen" : ""),
    }));
    const suspects = chosen?.corrections.at(0)?.edits.map((edit) => ({ ...edit, kind: "suspect" }));
    this.editor.highlight([...marks, ...(suspects ?? [])]);
  }

  /** Shows the position that stands at a byte of the text. */
  async #showBoard(byte: number): Promise<void> {
    const [records, fen, view] = [this.#records, this.#chosen?.fen, ++this.#views];
    if (!records) {
      if (fen) showView({ problem: "" }, fen);
    } else if (records.starts.length === 0) {
      showView({ problem: "There is no game or position in this text." });
      setStageStale(false);
    } else {
      const index = Math.max(0, lastAtMost(records.starts, byte));
      const offset = Math.max(0, byte - records.starts[index]);
      setStageStale(true);
      const { value } = await quick
        .run("view", forReading(), recordAt(records, index), offset)
        .finally(() => view === this.#views && setStageStale(false));
      if (view !== this.#views) return;
      showView(value, fen);
      this.#games.mark(index);
    }
  }
}
