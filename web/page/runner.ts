// Running tasks in a worker, so that the page never waits for one.

import { byId } from "./dom.js";
import type { Call, Fault, Reply, Said, Tasks } from "./worker/main.js";

/** A task was stopped, by the user or by a newer task. */
export class Stopped extends Error {}

export class Failed extends Error {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(fault.message);
    this.fault = fault;
  }
}

interface Waiting {
  resolve(result: { value: never; said: Said }): void;
  reject(error: Error): void;
}

async function unpackModule(): Promise<Uint8Array> {
  const text = atob(byId("wasm").textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) packed[index] = text.charCodeAt(index);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

const module = await unpackModule();
const script = URL.createObjectURL(
  new Blob([byId("worker").textContent ?? ""], { type: "text/javascript" }),
);

/** One worker, which starts when it is needed. */
export class Runner {
  #worker: Worker | undefined;
  #waiting = new Map<number, Waiting>();
  #calls = 0;
  /** Gets the share of the running task that is done. */
  onProgress: ((share: number) => void) | undefined;

  get isBusy(): boolean {
    return this.#waiting.size > 0;
  }

  run<Task extends keyof Tasks>(
    task: Task,
    ...[options, ...operands]: Parameters<Tasks[Task]>
  ): Promise<{ value: Awaited<ReturnType<Tasks[Task]>>; said: Said }> {
    const call: Call = { id: this.#calls++, task, options, operands };
    this.#worker ??= this.#start();
    this.#worker.postMessage(call);
    return new Promise((resolve, reject) => this.#waiting.set(call.id, { resolve, reject }));
  }

  /** Ends the worker with its tasks. That is also the only way to get its memory back. */
  stop(reason: Error = new Stopped()): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const waiting of this.#waiting.values()) waiting.reject(reason);
    this.#waiting.clear();
  }

  #start(): Worker {
    const worker = new Worker(script);
    worker.postMessage(module);
    worker.addEventListener("error", (event) =>
      this.stop(new Error(`the worker has failed: ${event.message}`)),
    );
    worker.addEventListener("message", ({ data: reply }: MessageEvent<Reply>) => {
      const waiting = this.#waiting.get(reply.id);
      if (!waiting) return;
      if ("progress" in reply) return this.onProgress?.(reply.progress);
      this.#waiting.delete(reply.id);
      if ("fault" in reply) waiting.reject(new Failed(reply.fault));
      else waiting.resolve({ value: reply.value as never, said: reply.said });
    });
    return worker;
  }
}

/** For the short tasks behind what is on the screen, which are not to wait for a long one. */
export const quick = new Runner();
