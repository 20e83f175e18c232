import type { Plugin } from "vitest/config";
import { builtFile } from "../src/util/build-info.js";
import { type ReporterOptions, ViseReporter } from "./reporter.js";
import { ALIASES_ID, aliasesModule, withAliases } from "./static-discovery.js";

/** `vise/plugin`: the matchers, the reporter, vise.toml as tests, and probes that editors can find. */
export default function vise(options: ReporterOptions = {}): Plugin {
  return {
    name: "vise",
    enforce: "pre",

    // A root config that only lists projects is never asked to configure Vitest. `--reporter` replaces its reporters,
    // so an empty project is asked in its place; `--project` drops that project, so the reporter is listed too.
    config({ test }) {
      if (!test?.projects) return;
      test.reporters = withReporter([test.reporters ?? []].flat(), options) as typeof test.reporters;
      const standIn = { extends: false as never, plugins: [vise(options)], test: { name: "vise:plugin", include: [] } };
      test.projects = [...test.projects, standIn];
    },

    async configureVitest({ vitest, project }) {
      const matchers = builtFile("matchers.js");
      if (!project.config.setupFiles.includes(matchers)) project.config.setupFiles.unshift(matchers);
      vitest.config.reporters = withReporter(vitest.config.reporters, options);
      await (await import("./manifest-project.js")).adoptManifest(vitest);
    },

    resolveId: (id) => (id === ALIASES_ID ? `\0${ALIASES_ID}` : undefined),
    load: (id) => (id === `\0${ALIASES_ID}` ? aliasesModule() : undefined),

    transform(source, id) {
      const code = source.includes("vise") && !id.includes("/node_modules/") ? withAliases(source) : undefined;
      return code === undefined ? undefined : { code, map: null };
    },
  };
}

/** Only the first of vise's reporters acts, so one that the user named keeps its options unless the plugin has some. */
function withReporter<Entry>(reporters: readonly Entry[], options: ReporterOptions): (Entry | ViseReporter)[] {
  const reporter = new ViseReporter(options);
  return options.outputFile === undefined ? [...reporters, reporter] : [reporter, ...reporters];
}
