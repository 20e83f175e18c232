// Gives each command of a side its view of the machine.

import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isAmong } from "../../model/paths.js";
import { removeScratch } from "../../process/scratch.js";
import { Shell } from "../../process/shell.js";
import { builtFile } from "../../util/build-info.js";
import type { Side, SideCommand, SideEnding } from "../side.js";
import type { Checkout } from "./checkout.js";
import { launch } from "./launch.js";
import type { Mount, Overlay, View } from "./sandbox.js";
import { portVariables } from "./services.js";
import { removeCaches } from "./side-packages.js";
import { environmentOf, type Surroundings } from "./surroundings.js";
import { outermost } from "./toolchains.js";

const MOUNTED = { tmp: "/tmp", home: "/home/vise", services: "/run/vise/services", objects: "/run/vise/objects" };

export class SideRunner {
  readonly seen: Side["seen"];
  readonly #shell: Shell;
  /** All in it is made anew for each command. */
  readonly #folder: string;
  readonly #mounts: Record<"tmp" | "home" | "services", Mount>;
  readonly #abort = (): void => this.#shell.close(this.around.signal?.reason);

  constructor(
    readonly around: Surroundings,
    readonly checkout: Checkout,
  ) {
    const { sandbox, project, scratch, signal } = around;
    signal?.throwIfAborted();
    this.#folder = scratch.freshPath();
    const mount = (name: keyof typeof MOUNTED): Mount => {
      const from = join(this.#folder, name);
      return { from, at: sandbox?.hasMounts ? MOUNTED[name] : from };
    };
    this.#mounts = { tmp: mount("tmp"), home: mount("home"), services: mount("services") };
    const { top, root } = sandbox?.hasMounts ? project : checkout;
    this.seen = { top, root, tmp: this.#mounts.tmp.at, home: this.#mounts.home.at };
    this.#shell = new Shell(scratch, () => {});
    signal?.addEventListener("abort", this.#abort);
  }

  run(command: SideCommand, overlays: readonly Overlay[]): Promise<SideEnding> {
    const { around, checkout, seen } = this;
    return around.inTurn(async () => {
      removeScratch(this.#folder);
      removeCaches(checkout.top, checkout.provided);
      for (const { from } of Object.values(this.#mounts)) mkdirSync(from, { recursive: true, mode: 0o700 });
      const view = this.#view(command, overlays);
      const services = command.withServices ? around.services : [];
      const env = {
        ...environmentOf(around, checkout, seen, command.programs),
        ...{ TMPDIR: seen.tmp, VISE_TMP: seen.tmp },
        ...portVariables(services),
        ...command.env,
      };
      const words = around.sandbox?.words(view) ?? [];
      const places = { cwd: seen.root, servicesFolder: this.#mounts.services, script: join(this.#folder, "start") };
      return launch(this.#shell, { ...command, ...places, words, env, services });
    });
  }

  close(): void {
    this.around.signal?.removeEventListener("abort", this.#abort);
    this.#shell.close();
  }

  #view({ readable = [], writable = [], programs = [], caches = [] }: SideCommand, overlays: readonly Overlay[]): View {
    const { project, packages, toolchains, hidden } = this.around;
    const { top, provided } = this.checkout;
    const inPlace = (path: string): Mount => ({ from: path, at: path });
    const lent = [...toolchains.readable, ...provided.outside, ...packages.foldersAbove(project.top)];
    // Even where the project has vise among its packages, a side may have another version, or none.
    const dist = dirname(builtFile("api.js"));
    const vise = dirname(dist) === project.top ? [] : [dist, join(dirname(dist), "package.json")];
    const shown = [...lent.filter((path) => !isAmong(path, [project.top])), ...vise, ...readable, ...programs];
    return {
      cwd: this.seen.root,
      home: this.seen.home,
      readable: [...outermost(shown).map(inPlace), ...this.#objects()],
      writable: [
        { from: top, at: this.seen.top },
        ...Object.values(this.#mounts),
        ...caches.map((name) => this.#cache(name)),
        ...writable.map(inPlace),
      ],
      overlays,
      hidden,
      folder: this.#folder,
    };
  }

  /** The side borrows git's objects from the user's repository, whose path it takes itself where it is mounted. */
  #objects(): Mount[] {
    return this.checkout.borrowed.flatMap(({ file, objects }, number) => {
      if (!this.around.sandbox?.hasMounts) return { from: objects, at: objects };
      const [at, list] = [join(MOUNTED.objects, String(number)), join(this.#folder, `alternates-${number}`)];
      writeFileSync(list, `${at}\n`);
      return [
        { from: objects, at },
        { from: list, at: join(this.seen.top, file) },
      ];
    });
  }

  #cache(name: string): Mount {
    const [from, at] = [join(this.checkout.slot, "caches", name), join(this.seen.tmp, name)];
    mkdirSync(from, { recursive: true });
    if (this.around.sandbox?.hasMounts) return { from, at };
    symlinkSync(from, at);
    return { from, at: from };
  }
}
