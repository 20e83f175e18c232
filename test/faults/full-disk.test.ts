import { expect, test } from "vitest";
import { explanation } from "../support/index.js";
import { onSmallDisk } from "../support/small-disk.js";
import { fractions, frozenVersion, Tally, times, versioned } from "./support.js";

test("wherever the disk fills up, the baseline is the old or the new one, and only a whole recording is exit 0", async () => {
  const repo = await versioned();
  repo.commit({ version: "1\n" });
  const tally = new Tally();
  for (const share of fractions(times(3, 100))) {
    // A recording needs about 28 pages.
    const pages = Math.floor(share * 36);
    const fill = `mkdir out; cat /dev/zero > out/filler 2> /dev/null || truncate -s -${pages * 4096} out/filler`;
    const { reply, after } = await onSmallDisk(repo, fill, "record --i-reviewed-the-diff");
    const version = frozenVersion(after);
    if (reply.exit === 0) expect(version).toBe(1);
    else expect([reply.exit, explanation(reply)]).toEqual([2, expect.stringContaining("the disk is full")]);
    tally.add(`exit ${reply.exit}, ${version === 0 ? "old" : "new"}`);
  }
  tally.report("a full disk");
});
