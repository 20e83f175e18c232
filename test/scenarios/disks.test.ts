import { expect, test } from "vitest";
import { blobPath, expectOutcome, explanation, GREETER, manifest, recorded, STACK_TRACE } from "../support/index.js";
import { onSmallDisk } from "../support/small-disk.js";

const READ_ONLY = 'mount -o remount,bind,ro "$HOME/disk"';
const FULL = "mkdir -p out; cat /dev/zero > out/filler 2> /dev/null || true";

test.for([
  { disk: "read-only", spoil: READ_ONLY, cause: /read-only/i, remedy: /writ/i },
  { disk: "full", spoil: FULL, cause: /space|full/i, remedy: /free|space/i },
])("recording on a $disk disk is exit 2, and the old baseline stays whole", async ({ spoil, cause, remedy }) => {
  const repo = await recorded(GREETER);
  repo.commit({ "greeting.txt": "goodbye\n" });
  const { reply, after } = await onSmallDisk(repo, spoil, "record --i-reviewed-the-diff");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toMatch(cause);
  expect(reply.next.detail).toMatch(remedy);
  expect(after.snapshot("vise.lock", ".vise/blobs")).toEqual(repo.baseline());
});

test("a disk that fills up halfway through the blobs keeps the old baseline, and no torn file", async () => {
  const big = (id: string) => `yes ${id} | head -c $(cat size)`;
  const repo = await recorded({
    "vise.toml": manifest(Object.fromEntries([..."abcdef"].map((id) => [id, big(id)]))),
    size: "2",
  });
  repo.commit({ size: "250000" });
  const { reply, after } = await onSmallDisk(repo, "", "record --i-reviewed-the-diff");
  expectOutcome(reply, "human");
  expect(explanation(reply)).toMatch(/space|full/i);
  expect(after.snapshot("vise.lock", ".vise/blobs")).toMatchObject(repo.baseline());
  for (const name of after.list(".vise/blobs").filter((name) => name !== ".gitattributes")) {
    expect(blobPath(after.read(`.vise/blobs/${name}`))).toBe(`.vise/blobs/${name}`);
  }
});

test("status still answers on a read-only disk", async () => {
  const { reply } = await onSmallDisk(await recorded(GREETER), READ_ONLY, "status");
  expect(reply).toMatchObject({ exit: 0, state: "ready" });
});

test("a reply that could not be written is exit 2, never 0 or 1", async () => {
  const repo = await recorded(GREETER);
  const green = await repo.shell("vise gate > /dev/full");
  repo.write({ "greeting.txt": "changed\n" });
  const red = await repo.shell("vise gate --json > /dev/full");
  expect([green.exit, red.exit]).toEqual([2, 2]);
  expect(green.stderr + red.stderr).not.toMatch(STACK_TRACE);
});
