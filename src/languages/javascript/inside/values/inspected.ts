import type { Shape } from "../../../../values/shape.js";

export type Field = [name: string, value: unknown];

export interface Inspected {
  kind: string;
  /** What a list or a collection holds. */
  contents?: Shape;
  fields: Field[];
  methods: string[];
  isUnordered: boolean;
  /** Its class is another package's, whose objects lead to all of that package's bookkeeping. */
  isForeign: boolean;
  body?: unknown;
}
