// An inner function may change along with its callers. Its own results then say nothing, and theirs do.

import { SIDE_NAMES } from "../../../compare/side.js";
import { exportedFunctions } from "./exported-functions.js";
import type { JavaScriptChange } from "./index.js";
import { Uses } from "./uses.js";

/** Whether this export has changed and its parameters have not, and some code that has not changed relies on it. */
export function isCallableChange(change: JavaScriptChange, path: string, name: string): boolean {
  const [old, now] = SIDE_NAMES.map((side) => {
    const file = change.sources[side].fileAt(path);
    return file && exportedFunctions(file).find((each) => each.name === name);
  });
  if (!old || !now || old.node.params.length !== now.node.params.length) return false;
  const hasChanged = change.places.some(
    (place) => place.kind === "code" && place.path === path && place.group === now.token.within,
  );
  return hasChanged && !hasOnlyChangedCallers(change, path, name);
}

/** Whether this export is used, and only by functions that have changed. `path` is from git's top level. */
export function hasOnlyChangedCallers({ sources, places }: JavaScriptChange, path: string, name: string): boolean {
  const file = sources.new.fileAt(path);
  const units = file?.units.filter(({ exports }) => exports.includes(name)) ?? [];
  const uses = file ? units.flatMap((unit) => new Uses(sources.new).of(file, unit)) : [];
  const callers = uses.filter(({ token }) => token.visit?.owner);
  const hasChanged = ({ file, token }: (typeof uses)[number]): boolean =>
    places.some(
      ({ kind, path, group, line }) =>
        kind === "code" && path === file.path && (token.within ? group === token.within : line === token.line),
    );
  return callers.length > 0 && callers.every(hasChanged);
}
