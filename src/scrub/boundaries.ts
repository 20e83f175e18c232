// Parts of patterns that several built-in rules share. They match bytes, and every repetition is bounded.
const { raw } = String;

const COLOR = raw`\x1b\[[0-9;:]{0,64}m`;

/** A word may start right after a color code or an escaped newline, although both end in a letter. */
export const notAfter = (characters: string): string => raw`(?:(?<![${characters}])|(?<=${COLOR}|\\[nrt]))`;

/** A space, or the no-break, thin or narrow no-break space that a locale writes in its place. */
export const SPACE = raw`(?: |\xc2\xa0|\xe2\x80[\x89\xaf])`;
