import { calcPrice } from "@pydantic/genai-prices";
import { NO_USAGE, tokensOf, type Usage } from "../../usage.js";
import type { Model } from "./models.js";

/** What the price list says that one request costs. Long ones may be in a dearer tier. */
export function listedCost({ provider, maker, makersId }: Model, usage: Usage): number | undefined {
  // The list matches by prefix, and would give a fast model the lower price of the ordinary one.
  if (provider === "openai-compatible" || /-fast\b/.test(makersId)) return undefined;
  const tokens = {
    input_tokens: tokensOf(usage) - usage.output,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    output_tokens: usage.output,
  };
  // The gateway writes 5.1 where Anthropic, and so the list, writes 5-1.
  const id = maker === "anthropic" ? makersId.replaceAll(".", "-") : makersId;
  return calcPrice(tokens, id, { providerId: maker })?.total_price;
}

export function isListed(model: Model): boolean {
  return listedCost(model, NO_USAGE) !== undefined;
}
