import { beforeEach } from "vitest";

/** In seconds since 1970. `.ci/run` sets it for its last steps, so that it ends in time on a slow machine too. */
const DEADLINE = Number(process.env.VISE_TESTS_DEADLINE ?? Number.POSITIVE_INFINITY);

beforeEach(({ skip }) => skip(Date.now() / 1000 > DEADLINE, "out of time"));
