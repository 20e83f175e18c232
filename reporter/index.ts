// `vise`: the reporter for Vitest's main process, and probe() and the matchers for its workers.

import "../matchers/index.js";
import { inWorker } from "../matchers/vitest-internals.js";
import { installStandIns } from "../src/values/stand-ins.js";

export type { ProbeContext } from "../matchers/block.js";
export type { CommandOptions, ProbeOptions, ValueOptions } from "../matchers/options.js";
export { type CaseFile, probe } from "../matchers/probe.js";
export { type ReporterOptions, ViseReporter as default } from "./reporter.js";

if (inWorker) installStandIns();
