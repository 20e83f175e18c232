import type { ModelMessage, ToolResultPart } from "ai";
import type { Agent, Say, Turn, TurnRequest } from "../../ports.js";
import { describeCall } from "../context.js";
import type { Connection } from "./connection.js";
import { turnAfter } from "./errors.js";
import { askModel, type ModelReply } from "./step.js";
import { type ToolContext, useTool } from "./tools.js";

const MOST_STEPS = 200;

interface Conversation {
  attempt: number;
  messages: ModelMessage[];
  steps: number;
}

/** Asks the model and runs its tools until it stops. Each attempt is a new conversation, since the model may change. */
export class BuiltinAgent implements Agent {
  #conversation: Conversation | undefined;

  constructor(
    readonly connect: (model: string) => Connection,
    readonly context: ToolContext,
    readonly signal: AbortSignal,
    readonly say: Say,
  ) {}

  async turn(request: TurnRequest): Promise<Turn> {
    const { attempt, prompt } = request;
    if (this.#conversation?.attempt !== attempt) {
      this.#conversation = { attempt, messages: [{ role: "user", content: prompt }], steps: 0 };
    }
    const conversation = this.#conversation;
    const stepsBefore = conversation.steps;
    const connection = this.connect(request.choice.model);
    try {
      return await this.#converse(conversation, connection, request);
    } catch (error) {
      this.signal.throwIfAborted();
      const { steps } = conversation;
      return turnAfter(error, connection.model, { midway: steps > 0, progressed: steps > stepsBefore });
    }
  }

  async #converse(
    conversation: Conversation,
    connection: Connection,
    { choice, budget, spend, awaitCost }: TurnRequest,
  ): Promise<Turn> {
    const { messages } = conversation;
    const { signal, say } = this;
    while (conversation.steps < MOST_STEPS) {
      if (budget() <= 0) return { kind: "out-of-money" };
      const settle = awaitCost();
      const reply = await askModel({ connection, effort: choice.effort, messages, signal, say, spend }).finally(settle);
      if (!reply.metered && budget() < Infinity) {
        const why = "the provider reports no usage, so --max-cost cannot be kept";
        return { kind: "refused", why, remedy: "use --timeout or --max-attempts in its place" };
      }
      if (!reply.message || reply.calls.length === 0) return finalTurn(reply, conversation);
      const results: ToolResultPart[] = [];
      for (const { toolCallId, toolName, input } of reply.calls) {
        say("detail", describeCall(toolName, input));
        results.push({
          type: "tool-result",
          toolCallId,
          toolName,
          output: await useTool(toolName, input, this.context),
        });
        signal.throwIfAborted();
      }
      messages.push(reply.message, { role: "tool", content: results });
      conversation.steps++;
    }
    return { kind: "botched", why: `the turn was not finished after ${MOST_STEPS} steps` };
  }
}

function finalTurn({ finish, text }: ModelReply, { steps }: Conversation): Turn {
  if (finish === "length") return { kind: "botched", why: "the answer hit the model's limit on length" };
  if (finish === "content-filter") return { kind: "botched", why: "the provider's filter stopped the answer" };
  return steps === 0 && text.trim() === "" ? { kind: "botched", why: "the turn was empty" } : { kind: "done" };
}
