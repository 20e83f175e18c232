/** jiti's own factory, which lets its caller do the native loading. rolldown.config.ts names its file. */
declare module "jiti/core" {
  import type { Jiti, JitiOptions } from "jiti";

  interface Runtime {
    onError(error: unknown): never;
    nativeImport(id: string): Promise<unknown>;
    createRequire(parent: string): NodeJS.Require;
  }

  export default function createJiti(parent: string, options: JitiOptions, runtime: Runtime): Jiti;
}
