import type { RulesVersion } from "../model/rules.js";
import { notAfter, SPACE } from "./boundaries.js";
import type { ByteText } from "./byte-text.js";

const { raw } = String;

const AMOUNT = raw`\d{1,12}(?:\.\d{1,20})?`;
const MICRO = raw`(?:\xc2\xb5|\xce\xbc)`;
/** At most three digits before a bare "s": the 1990s are no duration. */
const BEFORE_BARE_S = raw`(?:\d{1,12}\.\d{1,20}|\d{1,3})`;

const RULES_1_FORMS = [
  `${AMOUNT} ?(?:ns|${MICRO}s|ms|secs?|(?:nano|micro|milli)?seconds?)`,
  `${AMOUNT}us`,
  raw`(?:(?:\d{1,3}h ?)?\d{1,3}m ?)?${BEFORE_BARE_S} ?s`,
];

/** Largest first. A letter that could be another unit, as in "5 m", must touch its number. */
const UNITS = [
  `d|${SPACE}?days?`,
  `h|${SPACE}?(?:hrs?|hours?)`,
  `m|${SPACE}?(?:mins?|minutes?)`,
  `${SPACE}?(?:s|secs?|seconds?)`,
  `${SPACE}?(?:ms|msecs?|millis|milliseconds?)`,
  `us|${SPACE}?(?:${MICRO}s|usecs?|microseconds?)`,
  `${SPACE}?(?:ns|nsecs?|nanoseconds?)`,
].map((spellings) => `(?:${spellings})`);
const SECONDS_OR_LESS = `(?:${UNITS.slice(3).join("|")})`;

/** A comma joins words only: "2s, 10ms" is a list. */
const BETWEEN_UNITS = `(?:(?<=[a-z]{4}|day)(?:,? and |, )|${SPACE})?`;
/** The "32m" of a color code is no number of minutes. */
const OUTSIDE_COLOR = raw`(?<!\x1b\[[0-9;:]{0,64})`;

/** A whole number of one unit, then some of the next two, and perhaps of smaller ones: "1s 120ms". */
const COMPOUNDS = UNITS.slice(0, -1).map((unit, index) => {
  const parts = UNITS.slice(index + 1).map((smaller) => raw`(?:${BETWEEN_UNITS}\d{1,3}(?:\.\d{1,9})?${smaller})`);
  return raw`${OUTSIDE_COLOR}\d{1,3}${unit}(?=${parts.slice(0, 2).join("|")})${parts.join("?")}?`;
});

const RULES_2_FORMS = [
  ...COMPOUNDS,
  // A comma is part of the number only in a sentence. In CSV it ends a column.
  raw`(?<=[a-z:] |\()\d{1,3}(?:(?:,\d{3}){1,3}(?:\.\d{1,9})?|,\d{1,2})${SECONDS_OR_LESS}(?!,\S)`,
  raw`\d(?:\.\d{1,20})?e-\d\d?${SECONDS_OR_LESS}`,
  `${AMOUNT}(?!${SPACE}?s\\b)${SECONDS_OR_LESS}`,
  `${BEFORE_BARE_S}${SPACE}?s`,
  // Whole minutes are more often a setting than a measurement.
  raw`\d{1,3}(?:\.\d{1,9}|:[0-5]\d)${SPACE}?(?:mins?|minutes?)`,
  "<1 ?ms",
  raw`PT(?:\d{1,3}H)?(?:\d{1,3}M)?${AMOUNT}S`,
  // Python's timedelta, .NET's TimeSpan and Node's console.timeEnd. From one hour up, the first two read as a time of day.
  raw`(?<![:\d] |:)(?:0:[0-5]\d:[0-5]\d\.\d{6}|00:[0-5]\d:[0-5]\d\.\d{7})`,
  raw`(?<=[A-Za-z]: )(?:0:[0-5]\d:[0-5]\d\.\d{6}|00:[0-5]\d:[0-5]\d\.\d{7})`,
  raw`\d\d?:[0-5]\d\.\d{3} \(m:ss\.mmm\)`,
];

function anyOf(forms: readonly string[]): RegExp {
  return new RegExp(raw`(?=[\d<P])${notAfter(raw`\w.$/#-`)}(?:${forms.join("|")})(?![\w/-]|\.\w)`, "g");
}

const DURATION = { 1: anyOf(RULES_1_FORMS), 2: anyOf(RULES_2_FORMS) };

export function withoutDurations(text: ByteText, rules: RulesVersion): ByteText {
  return text.replace(DURATION[rules === 1 ? 1 : 2], "<duration>");
}
