// Runs the benchmarks named on the command line, or all the quick ones. Exits 1 if a target is missed.
// A benchmark is one file in benchmarks/, whose default export yields rows of { name, measured, target, holds }.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename } from "node:path";

const ONLY_WHEN_NAMED = ["detection", "edits", "false-alarms", "upgrades"];

const folder = new URL("benchmarks/", import.meta.url);
const known = readdirSync(folder)
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => basename(file, ".mjs"))
  .sort();

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark is named ${unknown.join(", ")}. Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${process.platform} ${process.arch}, ${availableParallelism()} cores of ${cpus()[0].model}`,
);

for (const name of asked.length > 0 ? asked : known.filter((each) => !ONLY_WHEN_NAMED.includes(each))) {
  console.log(`\n${name}`);
  const start = performance.now();
  const { default: benchmark } = await import(new URL(`${name}.mjs`, folder));
  for await (const row of benchmark()) {
    console.log(
      `  ${row.holds ? "holds " : "MISSED"}  ${row.name.padEnd(52)}  ${row.measured.padEnd(34)}  target: ${row.target}`,
    );
    if (!row.holds) process.exitCode = 1;
  }
  console.log(`  took ${((performance.now() - start) / 1000).toFixed(0)} s`);
}
