// What a side asks of the program that confines its commands.

/** A folder or file of the host, and where a command finds it. The two are the same unless the sandbox `hasMounts`. */
export interface Mount {
  from: string;
  at: string;
}

/** Packages that seem writable, though their `layers` never change. The last layer is on top. */
export interface Overlay {
  layers: readonly string[];
  at: string;
  /** Folders in it that seem empty. */
  emptied: readonly string[];
  /** Where what is written lasts. Without it, that is gone when the command ends. */
  upper?: { folder: string; work: string } | undefined;
}

/** All that a command may see, beyond the system's own folders. */
export interface View {
  cwd: string;
  home: string;
  readable: readonly Mount[];
  writable: readonly Mount[];
  overlays: readonly Overlay[];
  /** The user's own folders, which stay hidden even where they lie in one of the system's. */
  hidden: readonly string[];
  /** A folder for the sandbox's own files, which the command cannot write. */
  folder: string;
}

export interface Sandbox {
  /** Whether a command has paths and a network of its own. */
  readonly hasMounts: boolean;
  readonly hasOverlays: boolean;
  /** The words to put before a command. */
  words(view: View): string[];
}
