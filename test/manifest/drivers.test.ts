import { expect, test } from "vitest";
import { evidentDrivers, likelyDrivers } from "../../src/manifest/drivers.js";
import { temporaryFolder } from "../support/index.js";

const EMPTY = [
  ...[
    "probes/drive.mjs",
    "probes/drive.ts",
    "probes/drive.py",
    "probes/drive.rb",
    "probes/drive.sh",
    "probes/hook.cjs",
  ],
  ...[
    "probes/go/main.go",
    "probes/go/main_test.go",
    "probes/pkg/__main__.py",
    "probes/helper.mjs",
    "test/fixtures/a.js",
  ],
  ...["cli.js", "app.py", "src/driver.js", "src/index.js", "main.go", "run.py", "test-runner.js", ".env"],
];
const FILES = {
  ...Object.fromEntries(EMPTY.map((path) => [path, ""])),
  "package.json": JSON.stringify({
    bin: { tool: "./test-runner.js" },
    scripts: { drive: "node probes/drive.mjs", again: "npm run again" },
  }),
  "probes/both.mjs": 'import "./helper.mjs";\nimport { x } from "../src/index.js";\n',
  "scripts/show.js": 'require("../src");\n',
  "show.py": 'os.environ["VISE_CASE"]\n',
  "start.sh": "exec node cli.js\n",
};

test.each([
  ["node probes/drive.mjs", ["probes/drive.mjs"]],
  ["A=1 timeout 5 node --no-warnings --import tsx --env-file .env ./probes/drive.ts cli.js", ["probes/drive.ts"]],
  ["node --require=./probes/hook.cjs cli.js", ["probes/hook.cjs"]],
  ['npx -y tsx "$VISE_ROOT/probes/drive.ts" | sort', ["probes/drive.ts"]],
  ["deno run -A probes/drive.ts", ["probes/drive.ts"]],
  ["bun run probes/drive.ts", ["probes/drive.ts"]],
  ["python3 -I -W ignore probes/drive.py", ["probes/drive.py"]],
  ["uv run python -B -m probes.drive", ["probes/drive.py"]],
  ["python -m probes.pkg", ["probes/pkg/__main__.py"]],
  ["python -m cProfile probes/drive.py", ["probes/drive.py"]],
  ["bundle exec ruby -I . -w probes/drive.rb", ["probes/drive.rb"]],
  ["go run -tags x ./probes/go", ["probes/go/main.go"]],
  ["go run probes/go/main.go input", ["probes/go/main.go"]],
  ["sh -e probes/drive.sh", ["probes/drive.sh"]],
  ["./probes/drive.py", ["probes/drive.py"]],
  ["(cd probes && node drive.mjs); bash -ec 'ruby probes/drive.rb'", ["probes/drive.mjs", "probes/drive.rb"]],
  ["npm run --silent drive", ["probes/drive.mjs"]],
  ["node probes/both.mjs", ["probes/both.mjs", "probes/helper.mjs"]],
  ["node cli.js test/fixtures/a.js", []],
  ["node -e 1 test/fixtures/a.js", []],
  ["python -m app probes/drive.py", []],
  ["node src/driver.js; node test-runner.js; python run.py; go run .", []],
  ["npm run again; npm --version; yarn; cat probes/drive.mjs", []],
])("the drivers of %s", (run, drivers) => {
  const folder = temporaryFolder();
  folder.write(FILES);
  expect([evidentDrivers(folder.root, run), likelyDrivers(folder.root, run)]).toEqual([drivers, drivers]);
});

test.each(["node scripts/show.js", "python show.py", "sh start.sh"])("%s only behaves like a driver", (run) => {
  const folder = temporaryFolder();
  folder.write(FILES);
  expect([evidentDrivers(folder.root, run), likelyDrivers(folder.root, run)]).toEqual([[], [run.split(" ")[1]]]);
});
