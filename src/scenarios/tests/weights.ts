import type { Random } from "../../search/random.js";
import { NAMED_BY_CHANGE } from "../../search/weights.js";
import type { Edit, EditSource } from "./variation.js";

/** The edits of one kind in one place. */
export interface WeightedEdits {
  weight: number;
  draw(random: Random): Edit;
}

/** Undefined where there are none. */
export function editSourceOf(all: WeightedEdits[]): EditSource | undefined {
  // One place that matters is worth more than many that may not.
  const promise = Math.hypot(...all.map(({ weight }) => weight));
  const draw: EditSource["draw"] = (random) => {
    const place = random.weighted(all);
    place.weight *= WEIGHTS.keptAfterDraw;
    return place.draw(random);
  };
  return all.length > 0 ? { promise, draw } : undefined;
}

/** How often each kind of edit is drawn, against a literal of the test's own. */
export const WEIGHTS = {
  literal: 1,
  /** An object or a list has as many edits worth trying as several literals do. */
  collection: 1.5,
  /** Tests share their fixtures, so each gets its turns through the others too. */
  inFixture: 0.4,
  relevance: NAMED_BY_CHANGE,
  /** Added for a value that the changed lines were seen to work on, which is the best sign of all. */
  arrivesAtChange: 30,
  /** The same for 0 and 1, which any test has and any code works on. */
  mayArriveAtChange: 3,
  /** A named value may have hundreds of parts that the changed code never names. */
  unreadPart: 0.05,
  /** The same for a file of data. Its keys are seldom the code's own names, so it tells less that none is named. */
  unreadInFile: 0.3,
  /** For all lines of such a file together. Without one, or with one twice, it often does not parse. */
  lineOfFile: 1,
  /** A step that calls a changed function is likelier to reach the mistake. */
  callOfChanged: 5,
  /** A callback can fail in only one or two ways, and a test has few callbacks beside its many values. */
  failure: 2,
  /** For all other methods of one request together. */
  requestMethod: 2,
  /** A route that has lost its guard answers every test as before, and a slow suite gets only a dozen variations. */
  noCredentials: 20,
  /** Another delay mostly makes a test slow. */
  delay: 0.2,
  /** Without an attribute, an element mostly does less. */
  droppedAttribute: 0.4,
  /** Without a step, a test mostly does less. */
  droppedStep: 0.4,
  /** State goes wrong on the second time. */
  repeatedStep: 0.8,
  swappedSteps: 0.3,
  /** For all added steps together, however many a file offers. */
  addedSteps: 3,
  /** Against a step that is borrowed from another test, of which there may be dozens. */
  stepOfChange: 10,
  /** For all together that can be done on a page. A component's mistakes mostly wait for an event. */
  pageActions: 15,

  /** For all direct calls together, against their best value. They cost less than the test, and need less of it to make sense. */
  directCalls: 1.5,

  // These are shares, from 0 to 1.
  /** Of a place's weight. A test gets few runs, so the likeliest places must not take them all. */
  keptAfterDraw: 0.8,
  /** Code that is right for any number of items but none is a common slip. */
  emptiedList: 0.4,
  /** Two branches that read different fields give the same result until both fields are there. */
  filledArguments: 0.6,
  /** As it was reached, since its callers may hide what it gives. */
  sameArguments: 0.15,
  /** Of a pause's weight, where the changed functions name nothing of time. It lasts as long as twenty tests do. */
  untimedPause: 0.05,
  addedOption: 0.5,
  /** A name that one step gives and another looks up still has to be found. */
  throughout: 0.7,
  /** For a value that a changed line names, where only one side mentions `null`. */
  nullForValue: 0.25,
  /** What another test gives makes sense to the program, such as the name of a file that exists. */
  borrowedLiteral: 0.2,
  /** Likewise for an item, such as a command's flag. */
  borrowedItems: 0.7,
  /** A flag that the changed code reads, and that no test of the command gives. */
  addedFlag: 0.35,
  /** The others stay, as `undefined`, which spreading and defaults treat apart. */
  droppedOption: 0.6,
  repeatedWithOtherValue: 0.5,
};
