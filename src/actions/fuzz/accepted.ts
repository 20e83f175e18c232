// What a person has accepted: on the command line, or in the trailers of the commits since the old side.

import { git } from "../../git/git.js";

const TRAILER = "Vise-Accept";

export interface Accepting {
  /** The ids of causes, and of places that were not compared. */
  accept?: readonly string[] | undefined;
  /** False ignores the commits' trailers, for commits that an agent may have written. */
  trailers?: boolean | undefined;
}

export async function acceptedIds(
  root: string,
  commit: string,
  { accept = [], trailers = true }: Accepting,
): Promise<Set<string>> {
  // A squash indents the messages that it joins, or leaves their trailers in the middle, where git does not look.
  const messages = trailers ? await git(root, "log", "--no-show-signature", "--format=%B", `${commit}..HEAD`) : "";
  const written = [...messages.matchAll(new RegExp(`^[ \\t]*${TRAILER}:(.*)`, "gim"))].map(([, ids = ""]) => ids);
  return new Set([...accept, ...written].flatMap((ids) => ids.toLowerCase().split(/[\s,]+/)).filter(Boolean));
}
