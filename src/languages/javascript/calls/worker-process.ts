import { spawn } from "node:child_process";
import type { Duplex } from "node:stream";
import { atExit } from "../../../process/at-exit.js";
import { Tail } from "../../../process/capture.js";
import { deadline } from "../../../process/deadline.js";
import { killGroup } from "../../../process/launcher.js";
import { tailOf } from "../../../text/phrases.js";
import { HEAP_MIB } from "./confinement.js";
import { type Batch, CHANNEL, type Problem, type WorkerMessage, type WorkerSetup } from "./protocol.js";

const NEWLINE = 0x0a;

/** One worker, from its start to its end. */
export class WorkerProcess {
  readonly #channel: Duplex;
  readonly #messages: WorkerMessage[] = [];
  readonly #stderr = new Tail();
  readonly #group: number;
  readonly #forgetExit = atExit(() => this.kill());
  #partial: Buffer[] = [];
  #ending: Problem | undefined;
  #isKilled = false;
  #wake = (): void => {};

  constructor(command: string[], cwd: string, env: Readonly<Record<string, string>>) {
    const child = spawn("/bin/sh", command, {
      cwd,
      env,
      detached: true,
      stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"],
    });
    this.#group = child.pid ?? 0;
    this.#channel = child.stdio[CHANNEL] as Duplex;
    // A write to a worker that has died fails, and its exit says why.
    this.#channel.on("data", (bytes: Buffer) => this.#receive(bytes)).on("error", () => {});
    child.stderr?.on("data", (bytes: Buffer) => this.#stderr.add(bytes));
    child.on("exit", () => this.kill());
    child.on("error", (error) => this.#end(crash(`it could not start (${error.message})`)));
    child.on("close", (code, signal) => this.#end(this.#problemOf(code, signal)));
  }

  send(message: WorkerSetup | Batch): void {
    this.#channel.write(`${JSON.stringify(message)}\n`);
  }

  /** The next message, or why none will come. A worker that is silent for this long is killed. */
  async next(seconds: number): Promise<WorkerMessage | { problem: Problem }> {
    if (this.#messages.length === 0 && !this.#ending) {
      const cancel = deadline(seconds * 1000, () => {
        this.kill();
        this.#end({ kind: "hangs", cause: `it timed out after ${seconds} s`, remedy: "make it end, or raise timeout" });
      });
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      cancel();
    }
    return this.#messages.shift() ?? { problem: this.#ending as Problem };
  }

  kill(): void {
    if (this.#isKilled) return;
    this.#isKilled = true;
    this.#forgetExit();
    killGroup(this.#group);
  }

  #receive(bytes: Buffer): void {
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      this.#messages.push(JSON.parse(Buffer.concat([...this.#partial, bytes.subarray(start, end)]).toString()));
      this.#partial = [];
      start = end + 1;
    }
    if (start < bytes.length) this.#partial.push(bytes.subarray(start));
    if (start > 0) this.#wake();
  }

  #end(problem: Problem): void {
    this.#ending ??= problem;
    this.#wake();
  }

  #problemOf(code: number | null, signal: string | null): Problem {
    const { text } = this.#stderr;
    if (/out of memory|invalid (size error|array length|table size)|bad_alloc/i.test(text)) {
      const remedy = `make it need less than ${HEAP_MIB} MiB, or probe it as a command`;
      return { kind: "crashes", cause: "it ran out of memory", remedy };
    }
    const said = tailOf(text, 30).find((line) => /error/i.test(line));
    return crash(`it ended its process with ${signal ?? `exit ${code}`}${said ? ` (${said})` : ""}`);
  }
}

function crash(cause: string): Problem {
  return { kind: "crashes", cause, remedy: "fix that, or probe it as a command" };
}
