import { type FinishReason, type LanguageModelUsage, type ModelMessage, streamText } from "ai";
import type { Say } from "../../ports.js";
import { Lines } from "../../shell/output.js";
import type { Effort } from "../../state/schema.js";
import { NO_USAGE, type Usage } from "../../usage.js";
import type { Connection } from "./connection.js";
import { DECLARED_TOOLS } from "./tools.js";

const SYSTEM = `You are a careful software engineer, working alone in a git worktree through the tools given.
Read before you edit, and read AGENTS.md if there is one. Make the smallest change that achieves the outcome, in the
style of the code around it. Run the checks yourself before you stop. End with a short account of what you changed.`;

/** Fewer than is usual, so that an estimate errs on the dear side. */
const BYTES_PER_TOKEN = 3;

// The SDK would print its warnings into the reply.
globalThis.AI_SDK_LOG_WARNINGS = false;

export interface ModelReply {
  finish: FinishReason;
  message: ModelMessage | undefined;
  text: string;
  /** Whether the provider said what it used. */
  metered: boolean;
  calls: { toolCallId: string; toolName: string; input: unknown }[];
}

interface StepRequest {
  connection: Connection;
  effort: Effort;
  messages: ModelMessage[];
  signal: AbortSignal;
  say: Say;
  spend(usage: Usage): void;
}

/** One request to the model, streamed. It throws unless the answer arrives whole. */
export async function askModel({ connection, effort, messages, signal, say, spend }: StepRequest): Promise<ModelReply> {
  const result = streamText({
    model: connection.client,
    system: SYSTEM,
    messages,
    tools: DECLARED_TOOLS,
    providerOptions: connection.optionsFor(effort),
    abortSignal: signal,
    // The loop does the waiting, and the error arrives in the stream.
    maxRetries: 0,
    onError: () => {},
  });
  const spoken = new Lines((line) => say("detail", line));
  const thought = new Lines((line) => say("thought", line));
  let finish: FinishReason | undefined;
  let metered = false;
  let failure: { error: unknown } | undefined;
  let hasBegun = false;
  let received = "";
  try {
    for await (const part of result.fullStream) {
      hasBegun ||= part.type === "start-step";
      if (part.type === "tool-input-delta") received += part.delta;
      else if (part.type === "text-delta" || part.type === "reasoning-delta") received += part.text;

      if (part.type === "text-delta") spoken.add(part.text);
      else if (part.type === "reasoning-delta") thought.add(part.text);
      else if (part.type === "reasoning-end") thought.flush();
      else if (part.type === "error") failure ??= part;
      else if (part.type === "finish-step") {
        const usage = usageOf(part.usage);
        metered = usage !== undefined;
        if (usage) spend({ ...usage, cost: connection.costOf(usage) });
        // A stream that just stops is "other" too, but with no reason from the provider.
        if (part.finishReason !== "error" && (part.finishReason !== "other" || part.rawFinishReason))
          finish = part.finishReason;
      }
    }
  } finally {
    // An answer that is cut off is billed too, though its usage never arrives.
    if (hasBegun && !metered) spend({ ...NO_USAGE, cost: connection.costOf(estimatedUsage(messages, received)) });
  }
  spoken.flush();
  signal.throwIfAborted();
  if (failure) throw failure.error;
  if (!finish) throw new Error("the answer was cut off");
  const [message] = (await result.response).messages;
  return { finish, message, metered, text: await result.text, calls: await result.toolCalls };
}

function usageOf({ inputTokens, outputTokens, inputTokenDetails }: LanguageModelUsage): Usage | undefined {
  // No request is empty: a server that does not count says 0.
  if (!inputTokens || outputTokens === undefined) return undefined;
  const { cacheReadTokens: cacheRead = 0, cacheWriteTokens: cacheWrite = 0 } = inputTokenDetails;
  return { input: Math.max(0, inputTokens - cacheRead - cacheWrite), output: outputTokens, cacheRead, cacheWrite };
}

function estimatedUsage(messages: ModelMessage[], received: string): Usage {
  const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
  return { ...NO_USAGE, input: tokensIn(SYSTEM + JSON.stringify(messages)), output: tokensIn(received) };
}
