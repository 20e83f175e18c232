import type { Reader } from "../shape.js";
import { readSurroundings } from "./surroundings.js";

/** Readers for what the platform and the test runner make. The first that knows an object reads it. */
export const PLATFORM_READERS: readonly Reader[] = [readSurroundings];
