// A worker gets the module first, and then runs tasks.

import { ChesskitError, type ErrorKind, type Message, type ReadOptions } from "../../pkg/index.js";
import * as all from "./tasks.js";
import { receive } from "./wasm.js";

const tasks = { ...all };

export type Tasks = typeof tasks;

export interface Call {
  id: number;
  task: keyof Tasks;
  options: ReadOptions;
  operands: unknown[];
}

export interface Fault {
  message: string;
  kind?: ErrorKind;
  span?: [number, number] | undefined;
}

/** The first messages of a task, and the number of all. */
export interface Said {
  messages: Message[];
  count: number;
}

export type Reply = { id: number } & (
  | { progress: number }
  | { fault: Fault }
  | { value: unknown; said: Said }
);

const KEPT_MESSAGES = 20;
const PROGRESS_INTERVAL_MS = 50;

const reply = (reply: Reply) => postMessage(reply);

async function answer({ id, task, options, operands }: Call): Promise<void> {
  const said: Said = { messages: [], count: 0 };
  let lastReport = performance.now();
  const reporting: ReadOptions = {
    ...options,
    onMessage(message) {
      said.count++;
      // Only findings can be many, and they are not to crowd out the other messages.
      if (!message.finding || said.messages.length < KEPT_MESSAGES) said.messages.push(message);
    },
    onProgress(done, total) {
      if (performance.now() - lastReport < PROGRESS_INTERVAL_MS) return;
      lastReport = performance.now();
      reply({ id, progress: done / total });
    },
  };
  try {
    reply({
      id,
      value: await Reflect.apply(tasks[task], undefined, [reporting, ...operands]),
      said,
    });
  } catch (error) {
    const details = error instanceof ChesskitError ? { kind: error.kind, span: error.span } : {};
    reply({
      id,
      fault: { message: error instanceof Error ? error.message : String(error), ...details },
    });
  }
}

addEventListener("message", ({ data }: MessageEvent<Call | Uint8Array<ArrayBuffer>>) => {
  if (data instanceof Uint8Array) receive(data);
  else void answer(data);
});
