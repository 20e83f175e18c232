// The failures of an agent CLI that waiting will not cure, and what will.

export const SIGN_IN = "sign in to the agent's CLI again, or give it a valid key";
export const ADD_CREDIT = "add credit to the account, or wait until its usage limit resets";
export const NAME_MODEL = "name a model that the account can use with --model";
export const TRY_BY_HAND = "start the agent's CLI yourself, and correct what it reports";

/** How providers say that an account is empty. The status does not tell: it is 400 at Anthropic, and 429 at OpenAI. */
export const NO_CREDIT =
  /insufficient_(quota|funds)|billing_error|credit balance is too low|specified .*API usage limits/i;

/** Codex gives no code for a failure, and Claude Code gives a spent quota the code of a passing rate limit. */
const WORDINGS: readonly [RegExp, string][] = [
  [NO_CREDIT, ADD_CREDIT],
  [/quota exceeded|exceeded your current quota/i, ADD_CREDIT],
  [/you['’]ve (hit|reached) your|usage limit reached|spend cap|out of (extra usage|usage|credits)/i, ADD_CREDIT],
  [/seat type doesn['’]t include|usage allocation|requires usage credits|upgrade to plus/i, ADD_CREDIT],
  [/unauthorized|not logged in|sign in again|run \/login|access token could not be refreshed/i, SIGN_IN],
  [/model.*(not supported|not found|does not exist)/i, NAME_MODEL],
  [/missing environment variable/i, "set that variable"],
  [/status:? 40[0-4]\b|invalid_request_error/i, TRY_BY_HAND],
];

/** The remedy, if this message tells of a final error. */
export function remedyFor(message: string): string | undefined {
  return WORDINGS.find(([wording]) => wording.test(message))?.[1];
}
