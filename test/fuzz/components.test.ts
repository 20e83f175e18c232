// React components that no test renders, and that the search calls directly.

import { expect, test } from "vitest";
import { application } from "../applications/support.js";

const CARD = `import { useMemo } from "react";
export function Card({ title, isNew }: { title: string; isNew: boolean }) {
  return <div><h1>{title}</h1>{isNew ? <b>new</b> : null}</div>;
}
`;

test.for([
  [
    "an extracted component",
    [
      ["<h1>{title}</h1>", "<Title text={title} />"],
      ["export function", "const Title = ({ text }: { text: string }) => <h1>{text}</h1>;\nexport function"],
    ],
    "clear",
  ],
  ["another way to render nothing", [["isNew ? <b>new</b> : null", "isNew && <b>new</b>"]], "clear"],
  ["a first hook", [["{title}</h1>", "{useMemo(() => title, [title])}</h1>"]], "indeterminate"],
  ["other markup", [["isNew ?", "!isNew ?"]], "red"],
])("a component with %s", async ([, edits, verdict]) => {
  const files = { "card.tsx": CARD, "tsconfig.json": '{ "compilerOptions": { "jsx": "react-jsx" } }' };
  const { after } = application("exit 1", files, { type: "module" });
  const flags = ["--no-tests", "--runs", "200", "--seed", "1"];
  const reply = await after(
    edits.map((edit) => ["card.tsx", ...edit]),
    flags,
  );
  expect(reply.verdict).toBe(verdict);
});
