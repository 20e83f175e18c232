import type { Answer } from "../command.js";

export default async function hookCommand(): Promise<Answer> {
  throw new Error("the hook is not built");
}
