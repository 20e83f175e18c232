import { onTestFinished } from "vitest";
import { parseCallsFile } from "../../src/languages/javascript/calls/calls-file.js";
import { CallHost, type HostOptions } from "../../src/languages/javascript/calls/host.js";
import { type Files, temporaryFolder } from "./folder.js";

/** A real worker for a folder with these files, among them `api.calls.js`. */
export function hostFor(files: Files, options: Partial<HostOptions> = {}, path = "api.calls.js") {
  const folder = temporaryFolder();
  folder.write(files);
  const { scope, calls } = parseCallsFile(path, folder.read(path));
  const host = new CallHost({
    root: folder.root,
    top: folder.root,
    scope,
    folder: temporaryFolder().root,
    env: { PATH: process.env.PATH, TZ: "UTC", VISE_SEED: "1729" },
    isConfined: true,
    values: {},
    timeout: 30,
    loadTimeout: 30,
    ...options,
  });
  onTestFinished(() => host.close());
  const expressions = calls.map(({ expression }) => expression);
  /** Each call's text on one line, or its problem's cause. */
  const texts = async (how = {}) =>
    (await host.run(expressions, how)).map(({ text, problem }) => problem?.cause ?? text.replace(/\n */g, " ").trim());
  return { host, folder, expressions, texts };
}
