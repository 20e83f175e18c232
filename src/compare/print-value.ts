import { isComposite, isLiteral, type Value } from "./trace.js";

/** A value on one line, unless a literal in it has several. */
export function printValue(value: Value): string {
  if (isLiteral(value)) return value.literal;
  if (!isComposite(value)) return JSON.stringify(value);
  const { kind, items, fields = [], methods = [] } = value;
  // A field with no name is all that there is, as the error after "throws".
  if (fields[0]?.[0] === "") return `${kind} ${printValue(fields[0][1])}`;
  const members = [
    ...(items ?? []).map(printValue),
    ...fields.map(([name, field]) => `${name.replace(/^\./, "")}: ${printValue(field)}`),
    ...methods.map((name) => `${name}()`),
  ].join(", ");
  const body = items ? `[${members}]` : members ? `{ ${members} }` : "{}";
  return kind ? `${kind} ${body}` : body;
}
