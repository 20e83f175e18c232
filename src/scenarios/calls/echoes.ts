// One fault in an object shows through many of its methods. These keep one finding for it, and put the telling ones first.

import { broadly, isReworded } from "../../languages/javascript/calls/symptoms.js";
import { byTurns } from "../../search/by-turns.js";
import type { Trial } from "../../search/trial.js";

export interface Echoing extends Pick<Trial, "symptoms" | "path" | "isOutOfContract"> {
  hasOtherSymptoms?: boolean;
}

/** The simplest must come first. */
export function withoutEchoes<Found extends Echoing>(findings: readonly Found[]): Found[] {
  const kept: Found[] = [];
  for (const finding of findings) if (!kept.some((simpler) => isEcho(finding, simpler))) kept.push(finding);
  return kept;
}

/** Each symptom comes once before any comes twice, and reworded errors come last. */
export function gravestFirst<Found extends Echoing>(findings: readonly Found[]): Found[] {
  const rankOf = ({ symptoms, isOutOfContract }: Found): number =>
    isOutOfContract ? 2 : Number(symptoms.every(isReworded));
  return byTurns(findings, ({ symptoms }) => symptoms.join()).sort((a, b) => rankOf(a) - rankOf(b));
}

function isEcho({ symptoms, path = [], isOutOfContract, hasOtherSymptoms }: Echoing, simpler: Echoing): boolean {
  const { path: shorter = [] } = simpler;
  if (simpler.isOutOfContract && !isOutOfContract) return false;
  // What shows only beside another difference, and only in more of the changed code, is a fault of its own.
  if (hasOtherSymptoms && path.length > shorter.length) return false;
  const isAlike = symptoms.map(broadly).join() === simpler.symptoms.map(broadly).join();
  return isAlike && shorter.every((feature) => path.includes(feature));
}
