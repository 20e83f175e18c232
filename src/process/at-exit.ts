// signal-exit skips the hook after one that removes itself, as closing something does. So these share one.

import { onExit } from "signal-exit";

const hooks: (() => void)[] = [];
let unhook: (() => void) | undefined;

/**
 * Runs `hook` when the process ends, unless the function that it gives is called first. The latest runs first, so a
 * program is ended before the folder that it writes in is removed.
 */
export function atExit(hook: () => void): () => void {
  const own = (): void => hook();
  if (hooks.push(own) === 1) unhook = onExit(runHooks, { alwaysLast: true });
  return () => {
    if (!hooks.includes(own)) return;
    hooks.splice(hooks.indexOf(own), 1);
    if (hooks.length === 0) unhook?.();
  };
}

function runHooks(): void {
  while (hooks.length > 0) hooks.pop()?.();
}
