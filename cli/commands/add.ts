import type { Answer } from "../command.js";

export default async function addCommand(): Promise<Answer> {
  throw new Error("vise add is not built");
}
