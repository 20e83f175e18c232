// A refactor is free to change a tree of React elements, as by extracting a component. What it renders must stay.

import { createRequire } from "node:module";
import { join } from "node:path";
import type { Problem } from "../protocol.js";
import { incidents } from "./incidents.js";

const DOES_NOT_RENDER: Problem = {
  kind: "unserializable",
  cause: "it gives a React element that does not render on its own",
  remedy: "render it in a test",
};

/** With the project's own react-dom. An element may need a provider or a browser, and then the call shows nothing. */
export function rendererIn(root: string): (element: unknown) => unknown {
  const requireInProject = createRequire(join(root, "package.json"));
  return (element) => {
    const { stderr } = incidents;
    try {
      return { renders: requireInProject("react-dom/server").renderToStaticMarkup(element) };
    } catch {
      incidents.problem ??= DOES_NOT_RENDER;
      return undefined;
    } finally {
      // React gives each warning only once in a process.
      incidents.stderr = stderr;
    }
  };
}
