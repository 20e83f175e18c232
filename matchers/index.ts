// `vise/matchers`: importing it registers the matchers and their types.

import { followConcurrentTests } from "./current-test.js";
import { toMatchBaseline, toMatchBaselineTree } from "./matchers.js";
import type { ValueOptions } from "./options.js";
import { loadManifestSerializers } from "./serializers.js";
import { inWorker, vitest } from "./vitest-internals.js";

// Vitest's own Matchers interface has other type parameters in 4 and 5. Its assertions extend Chai's in both.
declare global {
  namespace Chai {
    interface Assertion {
      /** Compares the value with the one that `vise record` froze. A mismatch fails the test at its end. */
      toMatchBaseline(name?: string, options?: ValueOptions): void;
      toMatchBaseline(options: ValueOptions): void;
      /** The same, for the file or folder at this path: names, bytes and the executable bit. */
      toMatchBaselineTree(name?: string, options?: ValueOptions): Promise<void>;
      toMatchBaselineTree(options: ValueOptions): Promise<void>;
    }
  }
}

if (inWorker) {
  vitest().expect.extend({ toMatchBaseline, toMatchBaselineTree });
  if (!vitest().TestRunner.getCurrentTest()) followConcurrentTests();
  await loadManifestSerializers();
}
