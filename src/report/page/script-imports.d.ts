/** A module of `../browser`, with all that it imports, as the text of one script. See `.ci/browser-scripts.ts`. */
declare module "*?script" {
  const script: string;
  export default script;
}
