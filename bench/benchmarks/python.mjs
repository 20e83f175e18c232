// What a clear comparison of a Python service costs, against running its tests. It needs the Python of .ci/tools.
import { join } from "node:path";
import { budgetRows, changed } from "../applications/support.mjs";
import { baseEnv, REPOSITORY } from "../support.mjs";

const PREFIX = join(REPOSITORY, ".cache/python");
/** It does not reach the change, so vise must not wait for it. */
const UNRELATED = "import time\n\ndef test_slow():\n    time.sleep(20)\n";

export default async function* python() {
  baseEnv.VIRTUAL_ENV = PREFIX;
  const edit = ["stock/app.py", "wanted > item.count", "item.count < wanted"];
  const root = await changed("stock-service", edit, { "tests/test_slow.py": UNRELATED });
  const pytest = [join(PREFIX, "bin/python"), "-B", "-m", "pytest", "-p", "no:cacheprovider", "tests/test_app.py"];
  yield* budgetRows("stock-service", root, pytest);
}
