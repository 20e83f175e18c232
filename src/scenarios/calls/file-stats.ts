// Two checkouts hold equal files in different places on the disk, and made at different times.

/** Lines that follow each other at one depth, as the plain members of one object do. */
const MEMBERS = /^( +)".*\n(?:\1".*\n)*/gm;
const UNPINNED = /^ +"(dev|ino|(a|c|birth)time(Ms|Ns)?)": .*\n/gm;

/** Leaves out of each `fs.Stats` in a result, or copy of one, what cannot be the same on both sides. */
export function withoutFileIdentity(text: string): string {
  const isStats = (part: string): boolean => part.includes('"birthtimeMs": ');
  return isStats(text)
    ? text.replace(MEMBERS, (lines) => (isStats(lines) ? lines.replace(UNPINNED, "") : lines))
    : text;
}
