import { createAnthropic } from "@ai-sdk/anthropic";
import { createGateway } from "@ai-sdk/gateway";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { JSONValue, LanguageModel } from "ai";
import { misuse } from "../../../model/failure.js";
import type { Effort } from "../../state/schema.js";
import { costAt, NO_USAGE, type Price, type Usage } from "../../usage.js";
import { effortFor, keyFor, type Model } from "./models.js";
import { listedCost } from "./prices.js";

interface Settings {
  baseUrl: string | undefined;
  /** In place of the price list's. */
  price: Price | undefined;
  sendsEffort: boolean;
  showsReasoning: boolean;
}

/** One model: how to call it, and what it costs. Making one sends nothing. */
export class Connection {
  readonly client: LanguageModel;

  constructor(
    readonly model: Model,
    readonly settings: Settings,
  ) {
    this.client = clientOf(model, settings.baseUrl);
  }

  get isPriced(): boolean {
    return this.costOf(NO_USAGE) !== undefined;
  }

  costOf(usage: Usage): number | undefined {
    const { price } = this.settings;
    return price ? costAt(price, usage) : listedCost(this.model, usage);
  }

  optionsFor(wanted: Effort): Record<string, Record<string, JSONValue | undefined>> {
    const { provider, maker, makersId } = this.model;
    const { sendsEffort, showsReasoning } = this.settings;
    const effort = sendsEffort ? effortFor(this.model, wanted) : undefined;
    const caching = provider === "gateway" && { gateway: { caching: "auto" } };
    if (maker === "openai") {
      // With `store`, a request refers to earlier answers by id, and an account that retains nothing has none.
      // A summary is not asked for unless it is shown, since OpenAI refuses one to an unverified organization.
      const reasoningSummary = showsReasoning ? "auto" : undefined;
      return { ...caching, openai: { reasoningEffort: effort, reasoningSummary, store: false } };
    }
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
