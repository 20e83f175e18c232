// A scenario keeps its files, commands and expectations in one place:
//
//   const repo = await recorded({ "vise.toml": manifest({ greet: "cat greeting.txt" }), "greeting.txt": "hello\n" });
//   repo.write({ "greeting.txt": "goodbye\n" });
//   expectOutcome(await repo.json("gate"), "behavior", ["greet"]);
//
// Scenarios run dist/bin/vise.cjs, so build first. Clean-up belongs to the running test: do not use `test.concurrent`.
export * from "./folder.js";
export * from "./manifest.js";
export * from "./processes.js";
export * from "./project.js";
export * from "./replies.js";
