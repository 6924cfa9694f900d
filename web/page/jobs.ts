// Tasks that may take long. They share one progress bar, and one button that stops them.

import { byId, onClick } from "./dom.js";
import { Runner } from "./runner.js";

/** After a task on more bytes than this, the worker gives its memory back. */
const LARGE_BYTES = 10e6;
/** A task that ends sooner shows no progress, so that typing does not flicker. */
const DELAY_MS = 250;

const progress = byId<HTMLProgressElement>("progress");
const labels = new Map<Job, string>();

function showLatest(): void {
  const label = [...labels.values()].at(-1);
  byId("busy").hidden = !label;
  byId("busy-label").textContent = label ?? "";
  progress.removeAttribute("value");
}

/** One kind of work. A new run of it stops the one before. */
export class Job {
  readonly #runner = new Runner();
  #run = 0;

  constructor() {
    this.#runner.onProgress = (share) => {
      if ([...labels.keys()].at(-1) === this) progress.value = share;
    };
    onClick("stop", () => this.cancel());
  }

  async run<T>(label: string, bytes: number, work: (runner: Runner) => Promise<T>): Promise<T> {
    this.cancel();
    const run = ++this.#run;
    const timer = setTimeout(() => {
      labels.set(this, label);
      showLatest();
    }, DELAY_MS);
    try {
      return await work(this.#runner);
    } finally {
      clearTimeout(timer);
      if (run === this.#run) {
        if (bytes > LARGE_BYTES) this.#runner.stop();
        if (labels.delete(this)) showLatest();
      }
    }
  }

  cancel(): void {
    if (this.#runner.isBusy) this.#runner.stop();
  }
}
