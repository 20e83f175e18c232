import { doctor } from "../../src/actions/doctor/doctor.js";
import { inert } from "../../src/text/inert.js";
import { countOf } from "../../src/text/phrases.js";
import type { Answer, Invocation } from "../command.js";
import { nextLine } from "../render/outcome.js";
import { bold, green, yellow } from "../render/paint.js";

export default async function doctorCommand({ common }: Invocation): Promise<Answer> {
  const reply = await doctor(common);
  const stdout = (): string[] => [
    ...reply.findings.flatMap(({ check, detail, remedy }) => [
      `${bold(check)}: ${inert(detail)}`,
      `  remedy: ${inert(remedy)}`,
    ]),
    bold(reply.ready ? green("DOCTOR ready") : yellow(`DOCTOR ${countOf(reply.findings.length, "finding")}`)),
    nextLine(reply),
  ];
  return { reply, stdout };
}
