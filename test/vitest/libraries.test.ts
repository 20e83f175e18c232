import { join } from "node:path";
import { expect, test } from "vitest";
import { expectOutcome } from "../support/index.js";
import { OWN_MODULES, testFile, vitestProject } from "../support/vitest.js";

const IMPORTS = {
  "big.js": "Big",
  bson: "{ ObjectId }",
  color: "Color",
  dayjs: "dayjs",
  "decimal.js": "Decimal",
  "fraction.js": "Fraction",
  graphql: "{ parse as graphql }",
  immer: "{ produce }",
  immutable: "{ List, OrderedMap }",
  "lru-cache": "{ LRUCache }",
  luxon: "{ DateTime }",
  mobx: "{ observable }",
  moment: "moment",
  neverthrow: "{ ok, err }",
  "@preact/signals-core": "{ signal, computed as derived }",
  rxjs: "{ BehaviorSubject }",
  yup: "* as yup",
  "semver-7.7.2": "semver",
  "temporal-polyfill": "{ Temporal }",
  vue: "{ computed, reactive, ref }",
  yaml: "YAML",
  zod: "{ z }",
  "zustand/vanilla": "{ createStore }",
};

/** Source text for a value, for an equal one that is built another way, and for a changed one. */
const VALUES = {
  zod: [
    "z.object({ a: z.number() }).parse({ a: 'x' })",
    "z.object({}).extend({ a: z.number() }).parse({ a: 'y' })",
    "z.object({ a: z.boolean() }).parse({ a: 'x' })",
  ],
  "decimal.js": ["new Decimal(1)", "new Decimal('0.25').times(4)", "new Decimal('1.0000000001')"],
  luxon: ["DateTime.utc(2024, 3, 4)", "DateTime.utc(2024, 3, 1).plus({ days: 3 })", "DateTime.utc(2024, 3, 5)"],
  immutable: ["List([4])", "List([3, 4]).filter((n) => n % 2 === 0)", "List([5])"],
  "immutable map": ["OrderedMap({ a: 1 })", "OrderedMap({ z: 0, a: 1 }).delete('z')", "OrderedMap({ a: 2 })"],
  "vue reactive": ["reactive({ a: [1] })", "after(reactive({ a: [] }), (s) => s.a.push(1))", "reactive({ a: [2] })"],
  "vue ref": ["ref(1)", "after(ref(0), (r) => r.value++)", "ref(2)"],
  zustand: [
    "counter(1).getState()",
    "after(counter(0), (s) => s.getState().add()).getState()",
    "counter(2).getState()",
  ],
  "private fields": ["new Money(2)", "new Money(1 + 1)", "new Money(3)"],
  getter: ["({ get a() { return 1; } })", "({ a: 1 })", "({ get a() { return 2; } })"],
  proxy: [
    "new Proxy({ a: 1 }, {})",
    "new Proxy({ a: 0 }, { get: (_, k) => (k === 'a' ? 1 : undefined) })",
    "new Proxy({ a: 2 }, {})",
  ],
  namespace: ["import('./a.js')", "import('./same.js')", "import('./other.js')"],

  "big.js": ["new Big('1.5')", "new Big(3).div(2)", "new Big('1.6')"],
  bson: ["new ObjectId('a'.repeat(24))", "new ObjectId(new Uint8Array(12).fill(0xaa))", "new ObjectId('b'.repeat(24))"],
  color: ["Color('red')", "Color('#ff0000')", "Color('#ff0001')"],
  dayjs: ["dayjs('2024-03-04')", "dayjs('2024-03-01').add(3, 'day')", "dayjs('2024-03-05')"],
  "fraction.js": ["new Fraction(1, 2)", "new Fraction(1, 4).mul(2)", "new Fraction(1, 3)"],
  graphql: ["graphql('{ a }')", "graphql(['{', 'a', '}'].join(' '))", "graphql('{ b }')"],
  immer: [
    "produce({ a: 0 }, (d) => { d.a = 1; })",
    "produce({ a: 3 }, (d) => { d.a -= 2; })",
    "produce({ a: 0 }, (d) => { d.a = 2; })",
  ],
  "lru-cache": ["cache().set('a', 1)", "cache().set('a', 0).set('a', 1)", "cache().set('a', 2)"],
  mobx: ["observable({ a: [1] })", "after(observable({ a: [] }), (s) => s.a.push(1))", "observable({ a: [2] })"],
  neverthrow: ["ok(2)", "ok(1).map((n) => n + 1)", "err(2)"],
  moment: ["moment.utc('2024-03-04')", "moment.utc([2024, 2, 1]).add(3, 'day')", "moment.utc('2024-03-05')"],
  "moment's offset": ["moment(0).utcOffset(60)", "moment.utc(0).utcOffset('+01:00')", "moment(0).utcOffset(120)"],
  "vue computed": ["computed(() => 2)", "((r) => computed(() => r.value + 1))(ref(1))", "computed(() => 3)"],
  signal: ["signal(2)", "after(signal(1), (s) => s.value++)", "signal(3)"],
  "computed signal": ["derived(() => 2)", "((s) => derived(() => s.value + 1))(signal(1))", "derived(() => 3)"],
  rxjs: ["new BehaviorSubject(2)", "after(new BehaviorSubject(1), (s) => s.next(2))", "new BehaviorSubject(3)"],
  yup: [
    "yup.object({ a: yup.string().min(2, 'short').nullable(), b: yup.number() })",
    "yup.object({ a: yup.string().nullable().min(2, 'short') }).shape({ b: yup.number() })",
    "yup.object({ a: yup.string().min(2, 'brief').nullable(), b: yup.number() })",
  ],
  semver: ["semver.parse('1.2.4')", "semver.parse('1.2.3').inc('patch')", "semver.parse('1.2.5')"],
  temporal: [
    "Temporal.PlainDate.from('2024-03-04')",
    "new Temporal.PlainDate(2024, 3, 1).add({ days: 3 })",
    "Temporal.PlainDate.from('2024-03-05')",
  ],
  yaml: [
    "new YAML.Document({ a: 1 })",
    "after(new YAML.Document({ a: 0 }), (d) => d.set('a', 1))",
    "new YAML.Document({ a: 2 })",
  ],
};

const bodies = (side: number) => `
    ${Object.entries(IMPORTS)
      .map(([name, binding]) => `import ${binding} from "${name}";`)
      .join("\n")}
    const after = (value, change) => (change(value), value);
    const counter = (count) => createStore((set) => ({ count, add: () => set((s) => ({ count: s.count + 1 })) }));
    const cache = () => new LRUCache({ max: 3 });
    class Money { #cents; constructor(cents) { this.#cents = cents; } toJSON() { return this.#cents; } }
    export default { ${Object.entries(VALUES)
      .map(([name, sides]) => `"${name}": () => ${sides[side]}`)
      .join(",\n")} };`;
const PROBES = testFile(`
  import bodies from "./bodies.js";
  for (const [name, body] of Object.entries(bodies)) probe(name, body);`);

test("the values of popular libraries record, are green when built another way, and are red on a change", async () => {
  const repo = vitestProject({
    "values.test.js": PROBES,
    "bodies.js": bodies(0),
    "a.js": "export const a = 1; export function f() {}",
    "same.js": "export function f() {} export const a = 1;",
    "other.js": "export const a = 2; export function f() {}",
  });
  for (const name of Object.keys(IMPORTS).map((specifier) => specifier.replace("/vanilla", ""))) {
    repo.link(name, join(OWN_MODULES, name));
  }
  const recording = await repo.json("record");
  expectOutcome(recording, "green");
  expect(recording.notes.filter((note) => note.startsWith("froze Money by its public face only"))).toHaveLength(1);

  repo.commit({ "bodies.js": bodies(1) });
  const equal = await repo.vise("verify");
  expect(equal.exit, equal.output).toBe(0);

  repo.write({ "bodies.js": bodies(2) });
  const changed = await repo.json("gate");
  expect(changed).toMatchObject({ classes: ["behavior"], counts: { declared: Object.keys(VALUES).length, pass: 0 } });
});
