// A module that uses the clock, random numbers and a module-level cache, and a refactor of it that changes nothing.

export const README = `# tickets

\`\`\`js
import { issue, isExpired, retryDelay, shuffle, slug } from "tickets";

slug("Hello, World");
issue("Ada Lovelace", { minutes: 30 });
isExpired({ expires: 1700000000000 });
retryDelay(3);
shuffle([1, 2, 3, 4]);
\`\`\`
`;

export const ORIGINAL = `const slugs = new Map();

export function slug(text) {
  if (slugs.has(text)) return slugs.get(text);
  const result = text.toLowerCase().replace(/[^a-z0-9]+/g, "-");
  if (slugs.size >= 100) slugs.clear();
  slugs.set(text, result);
  return result;
}

export function issue(owner, { minutes = 5 } = {}) {
  if (minutes <= 0) throw new RangeError("minutes must be positive");
  const id = slug(owner) + "-" + Math.random().toString(36).slice(2, 8);
  const now = new Date();
  return { id, issued: now.toISOString(), expires: now.getTime() + minutes * 60000 };
}

export function isExpired(ticket) {
  if (ticket.expires < Date.now()) return true;
  return false;
}

export function retryDelay(attempt) {
  return Math.floor(Math.random() * Math.min(30000, 100 * Math.pow(2, attempt)));
}

export function shuffle(items) {
  const result = Array.from(items);
  for (let i = result.length - 1; i > 0; i--) {
    const j = Math.floor(Math.random() * (i + 1));
    const held = result[i];
    result[i] = result[j];
    result[j] = held;
  }
  return result;
}
`;

/** Its cache evicts in another way, so the two sides hit and miss on different calls. */
export const REFACTORED = `const MINUTE = 60_000;
const LONGEST_DELAY = 30_000;

const randomBelow = (limit) => Math.floor(Math.random() * limit);

const recent = new Map();

function remembered(key, compute) {
  if (!recent.has(key)) recent.set(key, compute());
  if (recent.size > 16) recent.delete(recent.keys().next().value);
  return recent.get(key);
}

export function slug(title) {
  return remembered(title, () => title.toLowerCase().replace(/[^a-z\\d]+/g, "-"));
}

export function issue(name, { minutes = 5 } = {}) {
  if (minutes <= 0) throw new RangeError("minutes must be positive");
  const time = Date.now();
  return {
    id: [slug(name), Math.random().toString(36).slice(2, 8)].join("-"),
    issued: new Date(time).toISOString(),
    expires: time + minutes * MINUTE,
  };
}

export function isExpired({ expires }) {
  return Date.now() > expires;
}

export function retryDelay(attempt) {
  return randomBelow(Math.min(LONGEST_DELAY, Math.pow(2, attempt) * 100));
}

export function shuffle(items) {
  const deck = Array.from(items);
  for (let left = deck.length; left > 1; left--) {
    const pick = randomBelow(left);
    [deck[left - 1], deck[pick]] = [deck[pick], deck[left - 1]];
  }
  return deck;
}
`;
