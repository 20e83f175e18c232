// What a scenario prints, on each stream.

import fs from "node:fs";
import { format } from "node:util";
import { type Around, attempt, patch } from "../patch.js";
import { tests } from "../realms.js";
import { context, current, perRecording, quietly, state } from "../recording.js";
import { readValue } from "../values/read-value.js";

type Stream = "stdout" | "stderr";

const LONGEST = 1024 * 1024;
/** tape's report, and a warning of React's that depends on timing and names components. */
const OF_TEST_TOOLS = /^(not )?ok \d+ |^# |^ {2}---\n|^TAP version|^\n?1\.\.\d|not wrapped in act\(|^\(node:\d+\) Exp/;

const printedBy = perRecording(() => ({ stdout: "", stderr: "" }));
/** The console writes to a stream, which writes to a descriptor, and only the first counts. */
let depth = 0;

export function watchOutput(): void {
  for (const stream of ["stdout", "stderr"] as const) {
    // A stream is made when it is first asked for, and most processes never print.
    const field = Object.getOwnPropertyDescriptor(process, stream);
    const get = (): unknown => {
      const made = field?.get?.call(process) ?? field?.value;
      if (!Object.hasOwn(made, "write"))
        patch(
          made,
          "write",
          taking(([chunk]) => [stream, chunk], true),
        );
      return made;
    };
    Object.defineProperty(process, stream, { get, configurable: true, enumerable: true });
  }
  // As loggers such as pino do.
  const toDescriptor = taking(([descriptor, chunk]) => [descriptor === 1 ? "stdout" : "stderr", chunk], true);
  patch(fs, "write writeSync", (real, args, self) =>
    args[0] === 1 || args[0] === 2 ? toDescriptor(real, args, self) : real(),
  );
}

/** Runners have consoles of their own, which hold what a test prints until it has ended. */
export function watchConsole(): void {
  const { console } = tests.realm;
  patch(
    console,
    "log info debug",
    taking((args) => ["stdout", `${format(...args)}\n`]),
  );
  patch(
    console,
    "error warn",
    taking((args) => ["stderr", `${format(...args)}\n`]),
  );
}

/** The runner reports on the streams too, from outside any scenario. */
function taking(textOf: (args: unknown[]) => [Stream, unknown], isShared = false): Around {
  return (real, args) => {
    if (depth === 0 && !state.isReading && (!isShared || context.getStore()))
      attempt(() => take(...(quietly(() => textOf(args)) ?? ["stdout", ""])));
    depth++;
    try {
      return real();
    } finally {
      depth--;
    }
  };
}

function take(stream: Stream, chunk: unknown): void {
  const recording = current();
  const text = typeof chunk === "string" ? chunk : Buffer.from(chunk as Uint8Array).toString();
  if (!recording || OF_TEST_TOOLS.test(text)) return;
  const printed = printedBy(recording);
  const { step } = recording;
  if (printed[stream] === "")
    recording.atEnd.set(stream, () =>
      recording.observe("output", stream, () => readValue(printed[stream]), { step, keepsLast: true }),
    );
  if (printed[stream].length < LONGEST) printed[stream] += text;
}
