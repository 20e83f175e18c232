// Output is hashed as it streams, so its size must not show in vise's memory.
import { measuredRun, memoryRow, recordedProject } from "../support.mjs";

const GIBIBYTE = 2 ** 30;

export default function* memory() {
  const root = recordedProject({
    vise: { version: 1 },
    probe: [{ id: "flood", run: `head -c ${GIBIBYTE} /dev/zero`, timeout: 300 }],
  });
  const { mebibytes } = measuredRun(root, "gate");
  yield memoryRow("peak memory of a gate whose probe prints 1 GiB", { mebibytes, under: 150 });
}
