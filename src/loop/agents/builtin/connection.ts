import { createAnthropic } from "@ai-sdk/anthropic";
import { createGateway } from "@ai-sdk/gateway";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { calcPrice } from "@pydantic/genai-prices";
import type { JSONValue, LanguageModel } from "ai";
import { misuse } from "../../../model/failure.js";
import type { Effort } from "../../state/schema.js";
import { costAt, NO_USAGE, type Price, tokensOf, type Usage } from "../../usage.js";
import { effortFor, keyFor, type Model } from "./models.js";

/** One model: how to call it, and what it costs. Making one sends nothing. */
export class Connection {
  readonly client: LanguageModel;

  constructor(
    readonly model: Model,
    baseURL: string | undefined,
    /** For when the price list lacks the model. */
    readonly price: Price | undefined,
  ) {
    this.client = clientOf(model, baseURL);
  }

  get isPriced(): boolean {
    return this.costOf(NO_USAGE) !== undefined;
  }

  /** Of one request: long ones may be in a dearer tier. */
  costOf(usage: Usage): number | undefined {
    const { provider, maker, makersId } = this.model;
    const tokens = {
      input_tokens: tokensOf(usage) - usage.output,
      cache_read_tokens: usage.cacheRead,
      cache_write_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    };
    const listed = provider === "openai-compatible" ? null : calcPrice(tokens, makersId, { providerId: maker });
    return listed?.total_price ?? (this.price && costAt(this.price, usage));
  }

  optionsFor(wanted: Effort): Record<string, Record<string, JSONValue | undefined>> {
    const { provider, maker, makersId } = this.model;
    const effort = effortFor(this.model, wanted);
    const caching = provider === "gateway" && { gateway: { caching: "auto" } };
    if (maker !== "anthropic") {
      return {
        ...caching,
        [provider === "openai-compatible" ? "openaiCompatible" : maker]: { reasoningEffort: effort },
      };
    }
    const thinks = effort !== undefined && !/opus-4[.-]5/.test(makersId);
    const anthropic = {
      effort,
      ...(thinks && { thinking: { type: "adaptive", display: "summarized" } }),
      ...(!caching && { cacheControl: { type: "ephemeral" } }),
    };
    return { ...caching, anthropic };
  }
}

function clientOf(model: Model, baseURL: string | undefined): LanguageModel {
  const settings = { apiKey: keyFor(model), baseURL };
  switch (model.provider) {
    case "gateway":
      return createGateway(settings)(model.id);
    case "anthropic":
      return createAnthropic(settings)(model.id);
    case "openai":
      return createOpenAI(settings)(model.id);
    default:
      if (!baseURL) throw misuse("loop", `the model ${model.name} needs --base-url`, "give its server's address");
      return createOpenAICompatible({ ...settings, baseURL, name: "local", includeUsage: true })(model.id);
  }
}
