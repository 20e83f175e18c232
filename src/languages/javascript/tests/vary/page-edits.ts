// Edits that go on where a test of a page ends: one more click, key or entry.

import type { Edit } from "../../../../scenarios/tests/variation.js";
import { WEIGHTS, type WeightedEdits } from "../../../../scenarios/tests/weights.js";
import type { Random } from "../../../../search/random.js";
import { clip } from "../../../../text/phrases.js";
import type { ChangeHints } from "../../change/hints.js";
import type { Control } from "../../protocol.js";
import { SHOWN, type VariedTest } from "./inputs.js";

/** Nobody acts again before the page has been drawn, and code may rely on that. */
const PAUSE = "await new Promise((done) => setTimeout(done, 30))";
const KEYS = [
  ...["Enter", "Escape", "Tab", "Backspace", "ArrowDown", "ArrowUp"].map((key) => ({ key, code: key })),
  { key: " ", code: "Space" },
  { key: "a", code: "KeyA" },
];

export function pageEdits({ file, body, hints }: VariedTest, controls: readonly Control[]): WeightedEdits[] {
  const { code, steps } = body;
  const canWait = (code.async || code.params.length === 0) && !/\buseFakeTimers\(/.test(file.text);
  if (!canWait || steps.length === 0 || steps.some(({ node }) => node.type === "ReturnStatement")) return [];
  const [start, end] = [code.start ?? 0, (code.body.end ?? 0) - 1];
  const along: Edit[] = code.async ? [] : [{ start, end: start, text: "async ", told: "" }];
  return controls.map((control) => ({
    weight:
      (WEIGHTS.pageActions / controls.length) * WEIGHTS.relevance[hints.relevanceOf([control.handler, control.label])],
    draw: (random) => {
      const { action, told } = actionOn(control, hints, random);
      return { start: end, end, text: `;${PAUSE}; ${action};`, told: `${told} at its end`, along, earnsNothing: true };
    },
  }));
}

function actionOn(control: Control, hints: ChangeHints, random: Random): { action: string; told: string } {
  const { tag, index, event, label, value } = control;
  const element = `document.querySelectorAll(${JSON.stringify(tag)})[${index}]`;
  const name = label ? `the <${tag}> ${JSON.stringify(label)}` : `<${tag}> number ${index + 1}`;
  if (event === "click") return { action: `${element}.click()`, told: `a click on ${name}` };
  if (event === "input") {
    const text = JSON.stringify(hints.textFor(value || "a", random));
    // React does not notice a value that is simply assigned.
    const typing = `Reflect.set(Object.getPrototypeOf(${element}), "value", ${text}, ${element})`;
    return {
      action: `${typing}; ${element}.dispatchEvent(new Event("input", { bubbles: true }))`,
      told: `${clip(text, SHOWN)} typed into ${name}`,
    };
  }
  const { key, code } = random.weighted(
    KEYS.map((each) => ({ ...each, weight: WEIGHTS.relevance[hints.relevanceOf([each.code])] })),
  );
  return {
    action: `${element}.dispatchEvent(new KeyboardEvent("${event}", { key: "${key}", code: "${code}", bubbles: true }))`,
    told: `the key ${code} on ${name}`,
  };
}
