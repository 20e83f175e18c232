import picomatch from "picomatch";
import { canonical, isAmong } from "../../model/paths.js";

/** A pattern is a glob, or a path with all that is below it. One that starts with "!" takes paths out again. */
export function scopeTest(scope: readonly string[]): (path: string) => boolean {
  const matcher = (patterns: readonly string[]): ((path: string) => boolean) => {
    const places = patterns.map(canonical).map((place) => (place === "." ? "**" : place));
    const matches = picomatch(places, { dot: true, flags: "s" });
    return (path) => isAmong(path, places) || matches(path);
  };
  const allowed = scope.filter((pattern) => !pattern.startsWith("!"));
  const isAllowed = allowed.length > 0 ? matcher(allowed) : () => true;
  const isExcluded = matcher(scope.flatMap((pattern) => (pattern.startsWith("!") ? pattern.slice(1) : [])));
  return (path) => isAllowed(path) && !isExcluded(path);
}
