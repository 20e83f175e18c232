import type { Say } from "./ports.js";
import type { Price } from "./usage.js";

/** The flags of `vise loop run`, which docs/agents.md explains. */
export interface LoopOptions {
  cwd: string;
  /** The goal (OUTCOME on the command line) as text, or the name of a spec file. */
  goal: string;
  from: string | undefined;
  force: boolean;

  verify: string[];
  minCoverage: number | undefined;
  /** In seconds. */
  fuzz: number | undefined;
  /** In seconds. */
  checkTimeout: number;
  crashPatterns: RegExp[];
  env: string[];
  checkFork: boolean;
  contracts: string[];
  scope: string[];
  links: string[];
  install: boolean;

  agent: string | undefined;
  agentCommand: string | undefined;
  model: string | undefined;
  effort: string | undefined;
  sendsEffort: boolean;
  showsReasoning: boolean;
  ladder: string | undefined;
  baseUrl: string | undefined;
  price: Price | undefined;

  maxAttempts: number;
  maxCost: number | undefined;
  /** In seconds. */
  timeout: number | undefined;

  say: Say;
}
