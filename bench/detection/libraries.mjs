// The libraries that get the mistakes. The search was tuned on others: minimist, semver, cookie and marked.

const MOCHA = "node_modules/mocha/bin/mocha.js";
const TAPE = "node_modules/tape/bin/tape";

/** `source` is the file that gets the mistakes, and `tests` has Node's arguments for the tests that the package ships. */
export const LIBRARIES = [
  { name: "fraction.js", source: "dist/fraction.js", tests: [MOCHA, "--bail", "tests/fraction.test.js"] },
  { name: "sprintf-js", source: "src/sprintf.js", tests: [MOCHA, "--bail", "test/test.js"] },
  { name: "fast-json-stable-stringify", source: "index.js", tests: [TAPE, "test/*.js"] },
  { name: "color-string", source: "index.js" },
  { name: "strip-json-comments", source: "index.js" },
];
