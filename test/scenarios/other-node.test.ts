import { expect, test } from "vitest";
import { NODE_MAJOR } from "../../src/util/platform.js";
import { freeze, project } from "../support/index.js";

/** `.ci/tools` installs it. */
const NODE_24 = new URL("../../.cache/node-24/bin", import.meta.url).pathname;
const LIBRARY = `import assert from "node:assert";
export const parse = (text) => JSON.parse(text);
export const same = (a, b, message) => assert.deepStrictEqual(a, b, message);
export const version = () => process.version;
`;

test.skipIf(NODE_MAJOR === 24)(
  "calls are not judged by how Node words an error, and any other difference names both versions",
  async () => {
    const repo = await freeze(
      project({
        "package.json": '{ "type": "module" }',
        "vise.toml": '[vise]\nversion = 1\n[[probe]]\nid = "api"\ncalls = "api.calls.js"\n',
        "lib.js": LIBRARY,
        "api.calls.js": `import { parse, same, version } from "./lib.js";
        parse("{a"); parse("1 2"); same({ a: 1 }, { a: 2 }); same(1, 2, "not the same"); version();`,
      }),
    );
    const failuresOn24 = async () => {
      const bin = new URL("../../dist/bin/vise.cjs", import.meta.url).pathname;
      const { stdout } = await repo.spawn(`${NODE_24}/node`, [bin, "gate", "--json"]).finished;
      return JSON.parse(stdout).failures;
    };

    expect(await failuresOn24()).toEqual({
      "api:version()": expect.objectContaining({
        class: "behavior",
        detail: expect.stringContaining(`recorded on Node ${NODE_MAJOR}, and this is Node 24`),
      }),
    });

    repo.replace("lib.js", "a, b, message);\n", "b, a, message);\n");
    expect(Object.keys(await failuresOn24())).toHaveLength(3);
  },
);
