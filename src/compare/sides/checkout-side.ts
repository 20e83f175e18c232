import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CommandSpec } from "../../manifest/schema.js";
import { Refusal } from "../../model/failure.js";
import { unlessSuccessful } from "../../process/endings.js";
import { clip } from "../../text/phrases.js";
import { ifPresent } from "../../util/files.js";
import { digestOf } from "../../util/hash.js";
import type { Side, SideCommand, SideEnding, SideName } from "../side.js";
import { overlayArguments } from "./bubblewrap.js";
import type { Checkout } from "./checkout.js";
import { isLayerUsed, keepOnlyLayers, newLayer, overlaysOf } from "./layers.js";
import { type Delta, deltaOf, type Snapshot, withDelta } from "./side-files.js";
import { stampOfUnprotected } from "./side-packages.js";
import { SideRunner } from "./side-runner.js";
import { environmentOf, type Surroundings } from "./surroundings.js";

const BUILDS = "builds.json";
/** A run may generate code, build, and build again with instrumented files. */
const MOST_BUILDS = 6;

/** What a build left. `keys` stand for its command with the files before it, and with those after it. */
interface Build {
  keys: string[];
  delta: Delta;
  layers: readonly string[];
}

export class CheckoutSide implements Side {
  readonly top: string;
  readonly root: string;
  readonly seen: Side["seen"];
  readonly isConfined: boolean;
  readonly memory: string;
  readonly #around: Surroundings;
  readonly #checkout: Checkout;
  readonly #runner: SideRunner;
  /** The latest first. */
  #builds: Build[];
  /** What builds have written over the packages. */
  #layers: readonly string[] = [];
  /** The files as the last build left them. */
  #built: Snapshot | undefined;

  constructor(
    readonly name: SideName,
    checkout: Checkout,
    around: Surroundings,
  ) {
    this.#around = around;
    this.#checkout = checkout;
    this.#runner = new SideRunner(around, checkout);
    this.top = checkout.top;
    this.root = checkout.root;
    this.memory = checkout.memory;
    this.seen = this.#runner.seen;
    this.isConfined = around.sandbox !== undefined;
    this.#builds = JSON.parse(ifPresent(() => readFileSync(join(checkout.slot, BUILDS), "utf8")) ?? "[]");
    this.#dropUnused();
  }

  run(command: SideCommand): Promise<SideEnding> {
    const { slot, provided } = this.#checkout;
    return this.#runner.run(command, overlaysOf(slot, provided, this.seen.top, this.#layers));
  }

  async build(setup: CommandSpec, env: Readonly<Record<string, string>> = {}): Promise<void> {
    const { slot, files, base, provided } = this.#checkout;
    const command = { run: setup.run, seconds: setup.timeout, env: { ...setup.env, ...env } };
    const recipe = [command.run, command.env, this.inPlace("").env, process.version];
    const keyOf = (delta: Delta): string => digestOf([recipe, delta, this.#layers]);
    const before = files.snapshot();
    const key = keyOf(deltaOf(base, before));
    const cached = this.#builds.find(({ keys }) => keys.includes(key));
    if (cached) {
      this.#built = withDelta(base, cached.delta);
      await files.restore(this.#built);
      this.#layers = cached.layers;
      return this.#remember(cached);
    }

    // With one time for all files, make would take earlier output for up to date.
    files.touch(deltaOf(this.#built ?? base, before).flatMap(([path, content]) => (content ? path : [])));
    const layer = newLayer(slot, provided);
    const overlays = overlaysOf(slot, provided, this.seen.top, this.#layers, layer);
    const { ending, output } = await this.#runner.run(command, overlays);
    const offline = this.isConfined ? " with no network and an empty home folder, or pass --no-sandbox" : "";
    const failure = unlessSuccessful(ending, output, `make \`${clip(setup.run, 100)}\` succeed${offline}`);
    if (failure) throw new Refusal("@setup", { ...failure, cause: `setup: ${failure.cause}` });
    if (isLayerUsed(slot, provided, layer)) this.#layers = [...this.#layers, layer];
    this.#built = files.snapshot();
    // What a build wrote in a copy of the packages is in no snapshot, so only building again brings it back.
    if (stampOfUnprotected(this.top, provided) !== provided.stamp) this.#builds = [];
    const delta = deltaOf(base, this.#built);
    this.#remember({ keys: [key, keyOf(delta)], delta, layers: this.#layers });
  }

  write(files: ReadonlyMap<string, string | Buffer | undefined>): void {
    for (const [path, data] of files) this.#checkout.files.write(path, data);
  }

  async checkpoint(): Promise<() => Promise<void>> {
    const { files } = this.#checkout;
    const [snapshot, layers, built] = [files.snapshot(), this.#layers, this.#built];
    return () => {
      this.#layers = layers;
      this.#built = built;
      return files.restore(snapshot);
    };
  }

  inPlace(home: string): { env: Record<string, string>; mounts: string[] } {
    const { top, root, slot, provided } = this.#checkout;
    return {
      env: environmentOf(this.#around, this, { top, root, home }),
      mounts: overlaysOf(slot, provided, top, this.#layers).flatMap(overlayArguments),
    };
  }

  close(): void {
    this.#runner.close();
  }

  #remember(build: Build): void {
    this.#builds = [build, ...this.#builds.filter((each) => each !== build)].slice(0, MOST_BUILDS);
    const file = join(this.#checkout.slot, BUILDS);
    writeFileSync(`${file}.draft`, JSON.stringify(this.#builds));
    renameSync(`${file}.draft`, file);
  }

  /** Only before the first checkpoint, which may need any saved file or layer. */
  #dropUnused(): void {
    const { slot, files, base } = this.#checkout;
    files.keepOnly([...base.values(), ...this.#builds.flatMap(({ delta }) => delta.map(([, content]) => content))]);
    keepOnlyLayers(
      slot,
      this.#builds.flatMap(({ layers }) => layers),
    );
  }
}
