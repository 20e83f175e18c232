// A shell that outlives a command which died of a signal exits with 128 plus its number, as any program may.

import { constants } from "node:os";

const { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGSYS, SIGTERM, SIGTRAP, SIGXCPU, SIGXFSZ } =
  constants.signals;
const FATAL = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGKILL, SIGSEGV, SIGSYS, SIGTERM, SIGTRAP, SIGXCPU, SIGXFSZ];

const DASH_REPORT =
  /(Killed|Terminated|Aborted|Segmentation fault|Bus error|Illegal instruction|Floating point exception|Hangup|Quit|Trace\/breakpoint trap)( \(core dumped\))?\n$/;
/** bash names the process before these words and quotes the command after them. macOS adds the signal's number. */
const BASH_REPORT = /(: line \d+:|^ {5}) *\d+ (Killed|Terminated|Hangup|Quit)\b|^Terminated: 15$/m;

/**
 * The signal that an exit code stands for, if it stands for one. A shell may report a crash or a kill in any words or in
 * none, so there the code decides, unless it is `expected`. Programs do exit with the codes of the other signals.
 */
export function signalBehind(code: number, stderr: string, expected?: number): number | undefined {
  const signal = code - 128;
  if (signal < 1 || signal > 31) return undefined;
  const isReported = DASH_REPORT.test(stderr) || BASH_REPORT.test(stderr);
  return isReported || (FATAL.includes(signal) && code !== expected) ? signal : undefined;
}
