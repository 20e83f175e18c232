// The hooks for ES modules where Node has no `registerHooks`. They run in a thread of their own.

import type { InitializeHook, LoadHook } from "node:module";
import { fileURLToPath } from "node:url";
import type { MessagePort } from "node:worker_threads";
import { rewriter, type TracedFolders } from "./rewriter.js";

let rewrite: ReturnType<typeof rewriter>;

export const initialize: InitializeHook<{ reach: TracedFolders; port: MessagePort }> = ({ reach, port }) => {
  rewrite = rewriter(reach, 1, (registration) => port.postMessage(registration));
};

export const load: LoadHook = async (url, context, nextLoad) => {
  const loaded = await nextLoad(url, context);
  if (loaded.format !== "module" || !url.startsWith("file:")) return loaded;
  return { ...loaded, source: rewrite(String(loaded.source), fileURLToPath(url)) };
};
