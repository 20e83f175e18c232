import { forOperator, misuse, Refusal } from "../../../model/failure.js";
import { nearest } from "../../../text/suggest.js";
import { EFFORTS, type Effort } from "../../state/schema.js";

export const DEFAULT_MODEL = "sonnet";

/** Each names the newest model of its line that the price list knows, so that a cost cap works with any alias. */
const ALIASES: ReadonlyMap<string, string> = new Map([
  ["haiku", "anthropic/claude-haiku-5.5"],
  ["sonnet", "anthropic/claude-sonnet-5.5"],
  ["opus", "anthropic/claude-opus-5.5"],
  ["fable", "anthropic/claude-fable-5.1"],
  ["luna", "openai/gpt-6-luna"],
  ["terra", "openai/gpt-5.6-terra"],
  ["sol", "openai/gpt-6.1-sol"],
  ["astra", "openai/gpt-6-astra"],
  ["glm", "zai/glm-5.3"],
]);
const WEAKER_THAN_OPUS = ["haiku", "sonnet", "luna", "terra", "glm"];

const KEYS = {
  gateway: "AI_GATEWAY_API_KEY",
  anthropic: "ANTHROPIC_API_KEY",
  openai: "OPENAI_API_KEY",
  "openai-compatible": "OPENAI_COMPATIBLE_API_KEY",
};

type Provider = keyof typeof KEYS;

export interface Model {
  /** As the user wrote it. */
  name: string;
  provider: Provider;
  id: string;
  /** Who made it, and their id for it. Through the gateway these differ from the two above. */
  maker: string;
  makersId: string;
}

/** The efforts that older models take, the first match deciding. Any other model takes them all. */
const TAKEN: readonly [RegExp, readonly Effort[]][] = [
  [/^claude-(opus|sonnet)-4[.-]6/, ["low", "medium", "high", "max"]],
  [/^claude-opus-4[.-]5/, ["low", "medium", "high"]],
  [/^claude-opus-4[.-][78]/, EFFORTS],
  [/^claude-(3|\w+-4)|^(chat)?gpt-[34]/, []],
  [/^gpt-5\.[2-5]/, ["low", "medium", "high", "xhigh"]],
  [/^(gpt-5(\.1)?($|-)|o\d)/, ["low", "medium", "high"]],
];

export function modelNamed(name: string): Model {
  const [, prefix, id = ""] = /^([^:]+):(.+)$/.exec(ALIASES.has(name) ? `gateway:${ALIASES.get(name)}` : name) ?? [];
  const provider = (Object.keys(KEYS) as Provider[]).find((known) => known === prefix);
  if (!provider) {
    const remedy = `the nearest alias is ${nearest(name, ALIASES.keys())}; or write PROVIDER:ID, with one of ${Object.keys(KEYS).join(", ")}`;
    throw misuse("loop", `unknown model "${name}"`, remedy);
  }
  const [maker = "", makersId = id] = provider === "gateway" ? id.split("/") : [provider];
  return { name, provider, id, maker, makersId };
}

export function strongerThan(name: string): string | undefined {
  return WEAKER_THAN_OPUS.includes(name) ? "opus" : undefined;
}

/** The highest effort that the model takes, up to the one asked for. Undefined where it takes none. */
export function effortFor({ maker, makersId }: Pick<Model, "maker" | "makersId">, wanted: Effort): Effort | undefined {
  const isKnown = maker === "anthropic" || maker === "openai";
  const taken = isKnown ? (TAKEN.find(([ids]) => ids.test(makersId))?.[1] ?? EFFORTS) : EFFORTS.slice(0, 3);
  return taken.findLast((effort) => EFFORTS.indexOf(effort) <= EFFORTS.indexOf(wanted));
}

export function keyVariableOf({ provider }: Model): string {
  return KEYS[provider];
}

/** A local server needs none. */
export function keyFor({ provider, name }: Model): string | undefined {
  const key = process.env[KEYS[provider]]?.trim();
  if (key || provider === "openai-compatible") return key;
  const cause = `the model ${name} needs a key, and ${KEYS[provider]} is not set`;
  throw new Refusal("@agent", forOperator(cause, "set it, or choose another --model or --agent"));
}
