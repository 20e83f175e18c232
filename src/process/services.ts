import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { ServiceSpec } from "../manifest/schema.js";
import { type Failure, forOperator, Refusal } from "../model/failure.js";
import { isDenial, LEAVE_SANDBOX } from "../util/agent-sandbox.js";
import { messageOf } from "../util/files.js";
import { Tail } from "./capture.js";
import type { CommandRunner } from "./command-runner.js";
import { quoting } from "./endings.js";
import type { Ending } from "./shell.js";

const FIRST_POLL_MS = 20;
const SLOWEST_POLL_MS = 200;
/** A request that crashes the service returns a moment before its exit is heard of. */
const SETTLE_MS = 25;
const A_WEEK = 7 * 86_400;

/** The shell outlives the request to stop, so that the server under it has a moment to end in good order. */
export function outlivingStop(run: string): string {
  return `trap : TERM; ${run}`;
}

/** The services of one pass. Each starts when a probe first needs it, and `stop` must follow. */
export class Services {
  readonly #started = new Map<string, Promise<Service>>();

  constructor(readonly runner: CommandRunner) {}

  ready(spec: ServiceSpec): Promise<Service> {
    const service = this.#started.get(spec.id) ?? Service.start(spec, this.runner);
    this.#started.set(spec.id, service);
    return service;
  }

  /** Stops them all, and gives the failure of each that had already died, by its id. */
  async stop(): Promise<Map<string, Failure>> {
    const failures = new Map<string, Failure>();
    if (this.#started.size > 0) await sleep(SETTLE_MS);
    const stopping = [...this.#started].map(async ([id, starting]) => {
      const service = await starting;
      if (service.failure) failures.set(id, service.failure);
      await service.stop();
    });
    await Promise.allSettled(stopping);
    return failures;
  }
}

class Service {
  /** Set once it has died, or has not become ready in time. */
  failure: Failure | undefined;
  readonly #output = new Tail();
  readonly #stopper = new AbortController();
  readonly #ended: Promise<void>;

  static async start(spec: ServiceSpec, runner: CommandRunner): Promise<Service> {
    const service = new Service(spec, runner, await portFor(spec));
    await service.#awaitReady();
    return service;
  }

  private constructor(
    readonly spec: ServiceSpec,
    readonly runner: CommandRunner,
    readonly port: number,
  ) {
    const command = { run: outlivingStop(spec.run), timeout: A_WEEK, env: this.#env, stop: this.#stopper.signal };
    const died = (ending: Ending): void =>
      this.#fail(ending.kind === "exited" ? `exited with code ${ending.code}` : "was killed");
    this.#ended = runner
      .run(command, (_stream, bytes) => this.#output.add(bytes))
      .then(died, () => this.#fail("was stopped"));
  }

  stop(): Promise<void> {
    this.#stopper.abort();
    return this.#ended;
  }

  get #env(): Record<string, string> {
    return { ...this.spec.env, VISE_PORT: String(this.port) };
  }

  async #awaitReady(): Promise<void> {
    const due = performance.now() + this.spec.timeout * 1000;
    for (let pause = FIRST_POLL_MS; !this.failure; pause = Math.min(pause * 1.5, SLOWEST_POLL_MS)) {
      const left = (due - performance.now()) / 1000;
      if (left <= 0) return this.#fail(`was not ready after ${this.spec.timeout} s`);
      const ending = await this.runner.run({ run: this.spec.ready, timeout: left, env: this.#env }, () => {});
      if (ending.kind === "exited" && ending.code === 0) return;
      if (ending.kind === "exited" && ending.code === 127) return this.#fail("has a ready command that was not found");
      await sleep(pause);
    }
  }

  #fail(what: string): void {
    this.failure ??= serviceFailure(this.spec.id, what, this.#output.text);
  }
}

export function serviceFailure(id: string, what: string, output: string): Failure {
  const remedy = "make it listen on $VISE_PORT, stay in the foreground, and pass its ready command";
  return quoting(output, `the service ${id} ${what}`, remedy);
}

export function portFor(spec: ServiceSpec): Promise<number> {
  return freePort().catch((error) => refuseToListen(spec, error));
}

async function freePort(): Promise<number> {
  const server = createServer();
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(0, "127.0.0.1", resolve));
  const address = server.address();
  await new Promise((resolve) => server.close(resolve));
  return typeof address === "object" && address ? address.port : 0;
}

function refuseToListen({ id }: ServiceSpec, error: unknown): never {
  if (!isDenial(error)) throw error;
  const cause = `the service ${id} cannot start, because a sandbox forbids listening on a port (${messageOf(error)})`;
  const setting = "sandbox_workspace_write.network_access in Codex, sandbox.network.allowLocalBinding in Claude Code";
  throw new Refusal("@sandbox", forOperator(cause, `${LEAVE_SANDBOX}, or to allow local ports (${setting})`));
}
