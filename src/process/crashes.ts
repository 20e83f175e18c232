// A shell that outlives a command which died of a signal exits with 128 plus its number, as any program may.

import { constants } from "node:os";
import type { RulesVersion } from "../model/rules.js";

const { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP } = constants.signals;
const FAULTS = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP];

const DASH_REPORT =
  /(Killed|Terminated|Aborted|Segmentation fault|Bus error|Illegal instruction|Floating point exception|Hangup|Quit|Trace\/breakpoint trap)( \(core dumped\))?\n$/;
/** bash names the process before these words and quotes the command after them. macOS adds the signal's number. */
const BASH_REPORT = /(: line \d+:|^ {5}) *\d+ (Killed|Terminated|Hangup|Quit)\b|^Terminated: 15$/m;

/**
 * The signal that an exit code stands for, if it stands for one. A shell may report a fault in any words or in none,
 * so there the code decides. Programs do exit with the codes of the other signals, having handled them.
 */
export function signalBehind(code: number, stderr: string, rules: RulesVersion): number | undefined {
  const signal = code - 128;
  if (signal < 1 || signal > 31) return undefined;
  if (DASH_REPORT.test(stderr)) return signal;
  return rules > 1 && (FAULTS.includes(signal) || BASH_REPORT.test(stderr)) ? signal : undefined;
}
