import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { CallHost, type HostOptions } from "../calls/host.js";
import type { CallScope } from "../calls/protocol.js";
import type { Manifest } from "../manifest/manifest.js";
import type { CallsSpec, CommandSpec } from "../manifest/schema.js";
import { projectEnvironment } from "../manifest/variables.js";
import { Refusal } from "../model/failure.js";
import { CommandRunner } from "../process/command-runner.js";
import { runSetup } from "../run/support-commands.js";

/** For one made-up input. It is short, since a search meets many that hang. */
const CALL_SECONDS = 2;
const LOAD_SECONDS = 30;

/** A tree in which made-up inputs run. It must be closed. */
export class SearchTree {
  readonly root: string;
  readonly top: string;
  readonly #hosts: CallHost[] = [];
  readonly #runners: CommandRunner[] = [];

  /** `folder` is outside the tree, and calls may write there. */
  constructor(
    { root, top }: { root: string; top: string },
    readonly manifest: Manifest,
    readonly folder: string,
    readonly signal: AbortSignal | undefined,
  ) {
    this.root = root;
    this.top = top;
    mkdirSync(folder, { recursive: true });
  }

  get environment(): Record<string, string> {
    return projectEnvironment(this.root, this.manifest);
  }

  async build(setup: CommandSpec | undefined): Promise<void> {
    if (!setup) return;
    const runner = new CommandRunner({ project: this, manifest: { ...this.manifest, setup }, signal: this.signal });
    const failure = await runSetup(runner).finally(() => runner.close());
    if (failure) throw new Refusal("@setup", failure);
  }

  /** Confined in every way, whatever the probe says. `spec` gives the variables and the way to write values. */
  host(scope: CallScope, spec: CallsSpec | undefined, more: Partial<HostOptions> = {}): CallHost {
    const { root, top, signal } = this;
    const host = new CallHost({
      ...{ root, top, scope, signal, timeout: CALL_SECONDS, loadTimeout: LOAD_SECONDS },
      ...{ isConfined: true, forbidsReading: true, bubblewrap: true },
      folder: join(this.folder, "calls"),
      env: { ...this.environment, ...spec?.env },
      values: { sortKeys: spec?.sortKeys, scrub: spec?.scrub, serializers: this.manifest.values.serializers },
      ...more,
    });
    this.#hosts.push(host);
    return host;
  }

  /** For the probes' own commands. It is closed with the tree. */
  runner(): CommandRunner {
    const runner = new CommandRunner({ project: this, manifest: this.manifest, signal: this.signal });
    this.#runners.push(runner);
    return runner;
  }

  close(): void {
    for (const runner of this.#runners) runner.close();
    for (const host of this.#hosts) host.close();
  }
}
