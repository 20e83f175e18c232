// `vise/api`. Each function resolves to the reply that the CLI prints with --json, and never prints, throws or exits.

export { type GateOptions, gate } from "./actions/gate.js";
export type { CommonOptions, ProgressEvent } from "./actions/options.js";
export { type RecordOptions, type RecordReply, record } from "./actions/record/record.js";
export { type StatusReply, status } from "./actions/status.js";
export type { FailureReply, Outcome } from "./reply/outcome.js";
