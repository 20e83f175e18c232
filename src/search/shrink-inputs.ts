// Makes an input as short as it can be while it still does what it was kept for.

const AT_ONCE = 16;

/** A smaller form of the start with this index. */
export interface Candidate<Input> {
  input: Input;
  of: number;
}

/** In each of at most `rounds`, `holds` is asked about up to `atOnce` candidates for every start. */
export async function shrink<Input>(
  starts: readonly Input[],
  smaller: (input: Input) => Iterable<Input>,
  { rounds, atOnce = AT_ONCE }: { rounds: number; atOnce?: number },
  holds: (candidates: Candidate<Input>[]) => Promise<boolean[]>,
): Promise<Input[]> {
  const states = starts.map((best) => ({ best, next: smaller(best)[Symbol.iterator](), tried: new Set<string>() }));
  for (let round = 0; round < rounds; round++) {
    const candidates = states.flatMap(({ next, tried }, of) =>
      untried(next, tried, atOnce).map((input) => ({ input, of })),
    );
    if (candidates.length === 0) break;
    const answers = await holds(candidates);
    for (const [at, state] of states.entries()) {
      const found = candidates.find(({ of }, index) => of === at && answers[index]);
      if (found) Object.assign(state, { best: found.input, next: smaller(found.input)[Symbol.iterator]() });
    }
  }
  return states.map(({ best }) => best);
}

function untried<Input>(inputs: Iterator<Input>, tried: Set<string>, most: number): Input[] {
  const some: Input[] = [];
  while (some.length < most) {
    const { done, value } = inputs.next();
    if (done) break;
    const key = JSON.stringify(value);
    if (!tried.has(key) && tried.add(key)) some.push(value);
  }
  return some;
}
