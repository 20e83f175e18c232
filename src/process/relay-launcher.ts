import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { type Exit, killGroup, type Launch, type Launcher, type Stream, type Watcher } from "./launcher.js";
import { RELAY_SCRIPT } from "./relay-script.js";

const HEADER_SIZE = 5;

/** Launches through a pool of relays, one for each command under way. See relay-script.ts. */
export class RelayLauncher implements Launcher {
  readonly #idle: Relay[] = [];

  constructor(readonly perl: string) {}

  launch(launch: Launch, watcher: Watcher): () => void {
    const idle = this.#idle.pop();
    const relay = idle?.alive ? idle : new Relay(this.perl);
    const drained = (): void => {
      this.#idle.push(relay);
      watcher.drained();
    };
    relay.send(launch, { ...watcher, drained });
    return () => relay.stop();
  }

  warmUp(): void {
    this.#idle.push(new Relay(this.perl));
  }

  close(): void {
    for (const relay of this.#idle.splice(0)) relay.stop();
  }
}

class Relay {
  alive = true;
  readonly #process: ChildProcessWithoutNullStreams;
  #watcher: Watcher | undefined;
  #group = 0;
  #unread: Buffer = Buffer.alloc(0);
  #owed: { stream: Stream; size: number } = { stream: "stdout", size: 0 };
  #complaint = "";

  constructor(perl: string) {
    // Its own session keeps every probe away from the terminal. Symbols bound now are not bound again in each child.
    this.#process = spawn(perl, ["-e", RELAY_SCRIPT], { detached: true, env: { LD_BIND_NOW: "1" }, cwd: "/" });
    this.#process.stdout.on("data", (bytes: Buffer) => this.#receive(bytes));
    this.#process.stderr.on("data", (bytes: Buffer) => (this.#complaint += bytes));
    this.#process.stdin.on("error", (error) => this.#lose(error.message));
    this.#process.on("error", (error) => this.#lose(error.message));
    this.#process.on("close", () => this.#lose(this.#complaint.trim() || "its parent process was killed"));
  }

  send({ run, cwd, env, stdin = "/dev/null" }: Launch, watcher: Watcher): void {
    this.#watcher = watcher;
    const request = Buffer.from(`size${[cwd, stdin, run, ...Object.entries(env).flat()].join("\0")}`);
    request.writeUInt32BE(request.length - 4);
    this.#process.stdin.write(request);
  }

  /** The relay kills a group that it has not announced yet when it sees its input end. */
  stop(): void {
    this.alive = false;
    this.#watcher = undefined;
    killGroup(this.#group);
    this.#group = 0;
    for (const stream of this.#process.stdio) stream?.destroy();
    this.#process.unref();
  }

  #lose(reason: string): void {
    const watcher = this.#watcher;
    this.stop();
    watcher?.exited({ kind: "lost", reason });
    watcher?.drained();
  }

  /** Output is passed on as it comes, not once its frame is whole: copying it would double the garbage. */
  #receive(bytes: Buffer): void {
    let rest = this.#unread.length > 0 ? Buffer.concat([this.#unread, bytes]) : bytes;
    while (rest.length > 0) {
      if (this.#owed.size > 0) {
        const output = rest.subarray(0, this.#owed.size);
        this.#owed.size -= output.length;
        rest = rest.subarray(output.length);
        this.#watcher?.output(this.#owed.stream, output);
        continue;
      }
      if (rest.length < HEADER_SIZE) break;
      const [type, size] = [rest.toString("latin1", 0, 1), rest.readUInt32BE(1)];
      if (type === "1" || type === "2") {
        this.#owed = { stream: type === "1" ? "stdout" : "stderr", size };
        rest = rest.subarray(HEADER_SIZE);
      } else {
        if (rest.length < HEADER_SIZE + size) break;
        this.#handle(type, Number(rest.toString("latin1", HEADER_SIZE, HEADER_SIZE + size)));
        rest = rest.subarray(HEADER_SIZE + size);
      }
    }
    this.#unread = rest;
  }

  #handle(type: string, value: number): void {
    const watcher = this.#watcher;
    if (type === "g") {
      this.#group = value;
      watcher?.started(value);
    } else if (type === "x") {
      this.#group = 0;
      watcher?.exited(exitOf(value));
    } else {
      this.#watcher = undefined;
      watcher?.drained();
    }
  }
}

function exitOf(waitStatus: number): Exit {
  const signal = waitStatus & 0x7f;
  return signal === 0 ? { kind: "exited", code: waitStatus >> 8 } : { kind: "killed", signal };
}
