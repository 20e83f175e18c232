// Whether fuzz finds the changes that real upgrades hide, in its default time.
import { fuzz, upgraded } from "../upgrade.mjs";

const SEEDS = Number(process.env.VISE_SEEDS ?? 10);
const ONLY = process.env.VISE_UPGRADE ?? "";

/** Each needs a finding of its own for each pattern, with an input of at most `longest` characters. One without any must show none. */
const UPGRADES = [
  { from: "marked-15.0.6", to: "marked-15.0.7", wanted: [/<h[12]>/], longest: 20 },
  { from: "cookie-0.7.0", to: "cookie-0.7.1", wanted: [/hasOwnProperty is not a function/, /"": /], longest: 35 },
  { from: "tailwind-merge-2.4.0", to: "tailwind-merge-2.5.0", wanted: [/it hangs/], longest: 20 },
  { from: "ohash-2.0.9", to: "ohash-2.0.10", wanted: [/constructor.*throws/s], longest: 35 },
  { from: "marked-15.0.11", to: "marked-15.0.12", wanted: [] },
];

export default async function* upgrades() {
  for (const upgrade of UPGRADES.filter(({ to }) => to.includes(ONLY))) {
    const { from, to, wanted } = upgrade;
    const root = await upgraded(from, to);
    let right = 0;
    for (let seed = 1; seed <= SEEDS; seed++) {
      const reply = await fuzz(root, "--seed", seed);
      const inputs = reply.differences.map(({ input }) => input);
      console.log(`    seed ${seed}: ${reply.verdict} in ${reply.inputs} inputs  ${inputs.join("  ").slice(0, 200)}`);
      if (isRight(reply, upgrade)) right++;
    }
    const atLeast = wanted.length === 0 ? SEEDS : Math.ceil(0.9 * SEEDS);
    yield {
      name: `${from} to ${to}, ${wanted.length === 0 ? "no difference" : "found"}`,
      measured: `${right} of ${SEEDS} seeds`,
      target: `at least ${atLeast}`,
      holds: right >= atLeast,
    };
  }
}

function isRight({ differences }, { wanted, longest }) {
  if (wanted.length === 0) return differences.length === 0;
  const texts = differences
    .filter(({ input }) => input.length <= longest)
    .map((each) => Object.values(each).join("\n"));
  const places = wanted.map((pattern) => texts.findIndex((text) => pattern.test(text)));
  return !places.includes(-1) && new Set(places).size === wanted.length;
}
