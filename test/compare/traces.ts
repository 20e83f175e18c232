import { printValue } from "../../src/compare/print-value.js";

/** Plain data as the value of a trace. */
function traceValueOf(data) {
  if (Array.isArray(data)) return { items: data.map(traceValueOf) };
  if (Object(data) !== data || "literal" in data) return data;
  const { $methods: methods, $unordered: isUnordered, ...fields } = data;
  return {
    fields: Object.entries(fields).map(([key, value]) => [
      key.includes("-") ? `["${key}"]` : `.${key}`,
      traceValueOf(value),
    ]),
    methods,
    isUnordered,
  };
}

/** `seen` has the values under each name, which is a boundary and then any words. */
export function traceOf(seen: Record<string, unknown[]>, more = {}, id = "t") {
  const observations = Object.entries(seen).flatMap(([key, values]) => {
    const [boundary] = key.split(" ");
    return values.map((value) => ({
      boundary,
      name: key,
      step: { line: 2, code: key },
      value: traceValueOf(value),
      isOptional: boundary === "page",
    }));
  });
  const scenario = { id, file: "a.test.js", line: 1, title: id, role: "test" };
  const facts = { outcome: "passes", reached: [0], isExposed: true, isTimed: false, draws: 0 };
  return { scenario, ...facts, digest: JSON.stringify(observations), observations: () => observations, ...more };
}

export const partsOf = (differences) =>
  differences.flatMap(({ parts }) =>
    parts.map(({ path, old, new: now }) =>
      `${path} ${[old, now].map((value) => (value === undefined ? "none" : printValue(value))).join(" -> ")}`.trim(),
    ),
  );
