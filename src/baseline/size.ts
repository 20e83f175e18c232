import { getHeapStatistics } from "node:v8";
import { type Failure, forOperator } from "../model/failure.js";
import { LOCKFILE } from "../model/paths.js";
import { MIB } from "../util/files.js";
import { LOCKFILE_LIMIT } from "./load.js";

/** The hash, quotes and indentation on an input's line. */
const BYTES_BESIDE_PATH = 87;
/** Recording again holds two baselines, each as text and as objects. */
const HEAP_PER_BYTE = 10;

/** Every case's entry lists the inputs that the cases share, so the lockfile grows as their product. */
export function oversizedCases(id: string, cases: number, shared: readonly string[]): Failure | undefined {
  const bytes = cases * shared.reduce((sum, path) => sum + path.length + BYTES_BESIDE_PATH, 0);
  const limit = Math.min(LOCKFILE_LIMIT, getHeapStatistics().heap_size_limit / HEAP_PER_BYTE);
  if (bytes <= limit) return undefined;
  const reason = limit < LOCKFILE_LIMIT ? "that Node's heap has room for" : "that are allowed";
  const cause = `${cases} cases of "${id}" with ${shared.length} deps each would take ${Math.ceil(bytes / MIB)} MiB in ${LOCKFILE}, over the ${Math.floor(limit / MIB)} MiB ${reason}`;
  const remedy = "list in deps only the files that every case reads; a case's own file is an input already";
  return forOperator(cause, remedy);
}
