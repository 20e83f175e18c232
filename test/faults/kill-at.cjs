// Preloaded into vise, this sends it SIGKILL just as it is about to rename or remove a file.
// KILL_AT holds the action, a pattern for the path that it changes, and which of the matching paths is fatal.
const fs = require("node:fs");

const { action, pattern, nth } = JSON.parse(process.env.KILL_AT);
const { names, argument } = {
  rename: { names: ["rename"], argument: 1 },
  remove: { names: ["rm", "unlink"], argument: 0 },
}[action];
const paths = new Set();

function watch(owner, name) {
  const original = owner[name];
  owner[name] = (...args) => {
    const path = String(args[argument]);
    if (new RegExp(pattern).test(path) && paths.add(path).size === nth) process.kill(process.pid, "SIGKILL");
    return original(...args);
  };
}

for (const name of names) {
  watch(fs, name);
  watch(fs, `${name}Sync`);
  watch(fs.promises, name);
}
