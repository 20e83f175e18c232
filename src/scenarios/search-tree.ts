import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Side } from "../compare/side.js";
import { CallHost, type HostOptions } from "../languages/javascript/calls/host.js";
import type { CallScope } from "../languages/javascript/calls/protocol.js";
import type { Manifest } from "../manifest/manifest.js";
import type { CallsSpec } from "../manifest/schema.js";
import { CommandRunner } from "../process/command-runner.js";
import type { Scratch } from "../process/scratch.js";

/** For one made-up input. It is short, since a search meets many that hang. */
const CALL_SECONDS = 2;
const LOAD_SECONDS = 30;

/** A tree in which made-up inputs run. It must be closed. */
export class SearchTree {
  readonly root: string;
  readonly top: string;
  /** It is outside the tree, and calls may write there. */
  readonly folder: string;
  readonly environment: Record<string, string>;
  /** What bubblewrap needs to show the side's packages. */
  readonly mounts: readonly string[];
  readonly #hosts: CallHost[] = [];
  readonly #runners: CommandRunner[] = [];
  #isCutOff = false;
  /** For a comparison. What is to be recorded must be read as a recording will. */
  isPublicOnly = false;

  /** The side must be built. Trees of one `scratch` have the same empty home folder. */
  constructor(
    readonly side: Side,
    readonly manifest: Manifest,
    scratch: Scratch,
    readonly signal: AbortSignal | undefined,
  ) {
    this.root = side.root;
    this.top = side.top;
    this.folder = scratch.freshFolder();
    const home = join(scratch.path, "home");
    mkdirSync(home, { recursive: true });
    ({ env: this.environment, mounts: this.mounts } = side.inPlace(home));
  }

  /** Confined in every way, whatever the probe says. `spec` gives the variables and the way to write values. */
  host(
    scope: CallScope,
    spec: CallsSpec | undefined,
    { isPublicOnly = this.isPublicOnly, ...more }: Partial<HostOptions> & { isPublicOnly?: boolean } = {},
  ): CallHost {
    const { root, top, signal } = this;
    const host = new CallHost({
      ...{ root, top, scope, signal, timeout: CALL_SECONDS, loadTimeout: LOAD_SECONDS },
      ...{ isConfined: true, forbidsReading: true, bubblewrap: true, mounts: this.mounts },
      isCutOff: () => this.#isCutOff,
      folder: join(this.folder, "calls"),
      env: { ...this.environment, ...spec?.env },
      values: {
        sortKeys: spec?.sortKeys,
        scrub: spec?.scrub,
        serializers: this.manifest.values.serializers,
        isPublicOnly,
      },
      ...more,
    });
    this.#hosts.push(host);
    return host;
  }

  get isCutOff(): boolean {
    return this.#isCutOff;
  }

  /** While it is set, every call ends at once with no result, so that whatever waits for calls ends too. */
  set isCutOff(isCutOff: boolean) {
    this.#isCutOff = isCutOff;
    if (isCutOff) for (const host of this.#hosts) host.cutOff();
  }

  /** For the probes' own commands. It is closed with the tree. */
  runner(): CommandRunner {
    const { manifest, signal, environment } = this;
    const runner = new CommandRunner({ project: this, manifest, signal, environment });
    this.#runners.push(runner);
    return runner;
  }

  close(): void {
    for (const runner of this.#runners) runner.close();
    for (const host of this.#hosts) host.close();
  }
}
