import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { messageOf } from "../util/files.js";
import { type Exit, killGroup, type Launch, type Launcher, type Stream, type Watcher } from "./launcher.js";
import { GREETING, RELAY_SCRIPT } from "./relay-script.js";

const HEADER_SIZE = 5;
const GREETING_MS = 2000;

/** Launches through a pool of relays, one for each command under way. See relay-script.ts. */
export class RelayLauncher implements Launcher {
  readonly #idle: Relay[] = [];
  #isPerlBroken = false;

  /** `fallback` takes over if `perl` starts no relay. A version manager's shim cannot, without its environment. */
  constructor(
    readonly perl: string,
    readonly fallback: Launcher,
  ) {}

  launch(launch: Launch, watcher: Watcher): () => void {
    if (this.#isPerlBroken) return this.fallback.launch(launch, watcher);
    const idle = this.#idle.pop();
    const relay = idle?.alive ? idle : new Relay(this.perl);
    const drained = (): void => {
      this.#idle.push(relay);
      watcher.drained();
    };
    let abandon = (): void => relay.stop();
    relay.whenStarted((works) => {
      if (works) return relay.send(launch, { ...watcher, drained });
      this.#isPerlBroken = true;
      try {
        abandon = this.fallback.launch(launch, watcher);
      } catch (error) {
        watcher.exited({ kind: "lost", reason: messageOf(error) });
        watcher.drained();
      }
    });
    return () => abandon();
  }

  warmUp(): void {
    this.#idle.push(new Relay(this.perl));
  }

  close(): void {
    for (const relay of this.#idle.splice(0)) relay.stop();
    this.fallback.close();
  }
}

class Relay {
  alive = true;
  readonly #process: ChildProcessWithoutNullStreams;
  #watcher: Watcher | undefined;
  #hasGreeted = false;
  #waiting: { tell: (works: boolean) => void; timer: NodeJS.Timeout } | undefined;
  #group = 0;
  #unread: Buffer = Buffer.alloc(0);
  #owed: { stream: Stream; size: number } = { stream: "stdout", size: 0 };
  #complaint = "";

  constructor(perl: string) {
    // Its own session keeps every probe away from the terminal. Symbols bound now are not bound again in each child.
    this.#process = spawn(perl, ["-e", RELAY_SCRIPT], { detached: true, env: { LD_BIND_NOW: "1" }, cwd: "/" });
    this.#process.stdout.on("data", (bytes: Buffer) => (this.#hasGreeted ? this.#receive(bytes) : this.#greet(bytes)));
    this.#process.stderr.on("data", (bytes: Buffer) => (this.#complaint += bytes));
    this.#process.stdin.on("error", (error) => this.#lose(error.message));
    this.#process.on("error", (error) => this.#lose(error.message));
    this.#process.on("close", () => this.#lose(this.#complaint.trim() || "its parent process was killed"));
  }

  /** Nothing is sent before the greeting, so a command that goes to the fallback cannot run twice. */
  whenStarted(tell: (works: boolean) => void): void {
    if (this.#hasGreeted) tell(true);
    else this.#waiting = { tell, timer: setTimeout(() => this.#lose("it did not start"), GREETING_MS) };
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
    this.#stopWaiting();
    // What has not greeted may be no relay, and may never read its input.
    if (!this.#hasGreeted && this.#process.exitCode === null) killGroup(this.#process.pid ?? 0);
    killGroup(this.#group);
    this.#group = 0;
    for (const stream of this.#process.stdio) stream?.destroy();
    this.#process.unref();
  }

  #lose(reason: string): void {
    const [watcher, tell] = [this.#watcher, this.#stopWaiting()];
    this.stop();
    tell?.(false);
    watcher?.exited({ kind: "lost", reason });
    watcher?.drained();
  }

  #stopWaiting(): ((works: boolean) => void) | undefined {
    const { tell, timer } = this.#waiting ?? {};
    clearTimeout(timer);
    this.#waiting = undefined;
    return tell;
  }

  #greet(bytes: Buffer): void {
    this.#hasGreeted = bytes.toString() === GREETING;
    if (this.#hasGreeted) this.#stopWaiting()?.(true);
    else this.#lose("it printed something else");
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
