import { dirname, resolve } from "node:path";
import { build, type Plugin } from "rolldown";

const SUFFIX = "?script";
const PREFIX = "\0browser-script:";

/** `import script from "./page.ts?script"` gives that module, bundled for a browser, as a string. Vitest loads it too. */
export const browserScripts: Plugin = {
  name: "browser-scripts",
  resolveId: {
    order: "pre",
    filter: { id: /\?script$/ },
    handler: (source, importer = "") => PREFIX + resolve(dirname(importer), source),
  },
  load: {
    filter: { id: new RegExp(`^${PREFIX}`) },
    async handler(id) {
      const input = id.slice(PREFIX.length, -SUFFIX.length);
      const { output } = await build({ input, platform: "browser", write: false, output: { minify: true } });
      return `export default ${JSON.stringify(output[0].code)};`;
    },
  },
};
