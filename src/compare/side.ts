// One of the two programs that are compared, as everything after its making sees it.

import type { CommandSpec } from "../manifest/schema.js";
import type { Ending } from "../process/shell.js";

export type SideName = "old" | "new";

export type Both<Item> = Record<SideName, Item>;

export const SIDE_NAMES: readonly SideName[] = ["old", "new"];

export function otherOf(side: SideName): SideName {
  return side === "old" ? "new" : "old";
}

/** A disposable checkout that is installed and built. It runs one command at a time. */
export interface Side {
  readonly name: SideName;
  /** Git's top level and the project's folder, where vise finds them. */
  readonly top: string;
  readonly root: string;
  /** Where a command finds them, and its temporary and home folders. A sandbox makes these the same on both sides. */
  readonly seen: { top: string; root: string; tmp: string; home: string };
  /** False where no sandbox starts. The sides must then take turns. */
  readonly isConfined: boolean;
  /** A folder that lasts as long as the side is cached. No command can write there. */
  readonly memory: string;

  /** Runs a command in the project's folder, with an empty temporary folder and an empty home. */
  run(command: SideCommand): Promise<SideEnding>;
  /** Runs a build. Unlike a command, it may change the side's packages for good. It throws a `Refusal`. */
  build(setup: CommandSpec, env?: Readonly<Record<string, string>>): Promise<void>;
  /** Writes files, by their paths from the top level. Undefined removes one. */
  write(files: ReadonlyMap<string, string | Buffer | undefined>): void;
  /** Remembers the files as they are. What it gives puts them back, as often as it is called. */
  checkpoint(): Promise<() => Promise<void>>;
  /**
   * For a program that vise starts itself, at the side's real path: its variables with this home folder, and the
   * arguments with which bubblewrap shows it the side's packages.
   */
  inPlace(home: string): { env: Record<string, string>; mounts: string[] };
}

export interface SideCommand {
  /** A line for `sh`. */
  run: string;
  seconds: number;
  env?: Readonly<Record<string, string>>;
  /** Folders to put at the end of PATH. */
  programs?: readonly string[];
  /** Folders outside the side that the command needs, under their own paths. */
  readable?: readonly string[];
  writable?: readonly string[];
  /** Names in the temporary folder that are kept from run to run, since a tool caches there by content. */
  caches?: readonly string[];
  /** Starts the manifest's services first, afresh. */
  withServices?: boolean;
  /** Aborting ends the command and all that it started. */
  stop?: AbortSignal | undefined;
}

export interface SideEnding {
  ending: Ending;
  /** The last 64 KiB of both streams. */
  output: string;
}

export function onBoth<Item>(make: (side: SideName) => Item): Both<Item> {
  return { old: make("old"), new: make("new") };
}
