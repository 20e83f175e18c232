import type { RulesVersion } from "../model/rules.js";
import { notAfter, SPACE } from "./boundaries.js";
import type { ByteText } from "./byte-text.js";

// A timestamp always has both a date and a time to the second. Either alone is too often data.
const { raw } = String;

const MM = "(?:0[1-9]|1[0-2])";
const DD = raw`(?:0[1-9]|[12]\d|3[01])`;
const clock = (colon: string): string => raw`(?:[01]\d|2[0-3])${colon}[0-5]\d${colon}(?:[0-5]\d|60)`;
const CLOCK = clock(":");
/** Python logs milliseconds after a comma; in CSV the same text is the next column. */
const FRACTION = raw`(?:\.\d{1,9}|,\d{3}(?=\]| [-|[]| (?:DEBUG|INFO|WARNING|ERROR|CRITICAL)\b))?`;
const OFFSET = raw`(?:Z|[+-](?:0\d|1[0-4]):?(?:00|30|45)(?!:?\d))`;
const WEEKDAY = "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)";

const RULES_1_FORMS = [
  raw`\d{4}[-/]${MM}[-/]${DD}[T ]${CLOCK}${FRACTION}${OFFSET}?`,
  raw`${WEEKDAY}, \d\d ${MONTH} \d{4} ${CLOCK}`,
  raw`${WEEKDAY} ${MONTH} \d\d \d{4} ${CLOCK}`,
  raw`${WEEKDAY} ${MONTH} [ \d]?\d ${CLOCK}(?: [A-Z]{3,4})? \d{4}`,
  raw`\d\d/${MONTH}/\d{4}:${CLOCK}`,
];

const M = "(?:1[0-2]|0?[1-9])";
const D = raw`(?:[12]\d|3[01]|0?[1-9])`;
const YEAR = raw`(?:19|20)\d\d`;
const DAY_NAME = `(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|${WEEKDAY})`;
const MONTH_NAME = `(?:January|February|March|April|June|July|August|Sept(?:ember)?|October|November|December|${MONTH})`;
const HALF_OF_DAY = raw`${SPACE}?(?:[AP]M|[ap]m|[ap]\.${SPACE}?m\.)(?![A-Za-z])`;
const TIME = raw`(?:[01]?\d|2[0-3]):[0-5]\d:(?:[0-5]\d|60)${FRACTION}(?:${HALF_OF_DAY}|${OFFSET})?`;

const LOCAL_DATES = [
  ...["/", "-", raw`\. ?`].map((mark) => `(?:${M}${mark}${D}|${D}${mark}${M})${mark}${YEAR}`),
  raw`(?:${M}/${D}|${D}/${M})/\d\d`,
  // With a comma and a time of 24 hours, this is how a table has two columns, and no locale.
  raw`${YEAR}[-/.]${M}[-/.]${D}(?!, [\d:]{7,8}(?!\d|${HALF_OF_DAY}))`,
  `${MONTH_NAME} ${D}(?:st|nd|rd|th)?,? ${YEAR}`,
  `${D}[ -]${MONTH_NAME}[ -]${YEAR}`,
];

/** The first form that fits is taken, so each comes before any that matches only its beginning. */
const RULES_2_FORMS = [
  raw`${YEAR}-${MM}-${DD}[T ]${CLOCK},\d{1,9}${OFFSET}`,
  `${WEEKDAY} ${MONTH}  ?${D} ${TIME}(?: [A-Z]{3,4})? ${YEAR}`,
  `(?:${DAY_NAME},? )?(?:${LOCAL_DATES.join("|")})(?:,| at)?${SPACE}${TIME}`,
  // syslog leaves out the year.
  `${MONTH}  ?${D} ${CLOCK}${FRACTION}`,
];

/** Without colons, as in the names of files, where an underscore or a letter often comes before. */
const NAME_FORMS = [
  raw`${YEAR}-${MM}-${DD}[T_-]${clock("[-_.]")}(?:\.\d{3,9}|[-_]\d{3}(?=Z))?Z?`,
  raw`${YEAR}${MM}${DD}[T_-]${clock("")}(?:\.\d{3,9})?Z?`,
];

const anyOf = (forms: readonly string[]): RegExp => new RegExp(raw`(?<!\d)(?:${forms.join("|")})(?!\d)`, "g");
const FROM_RULES_2 = [`${notAfter("A-Za-z")}(?:${RULES_2_FORMS.join("|")})`, ...RULES_1_FORMS, ...NAME_FORMS];
/** Python's logging again, with other separators. A column of CSV does not end in these. */
const LOGGED = raw`${YEAR}-${MM}-${DD} ${CLOCK},\d{3}(?=:\D|[|\t])`;
const TIMESTAMP: Record<RulesVersion, RegExp> = {
  1: anyOf(RULES_1_FORMS),
  2: anyOf(FROM_RULES_2),
  3: anyOf([LOGGED, ...FROM_RULES_2]),
};

export function withoutTimestamps(text: ByteText, rules: RulesVersion): ByteText {
  return text.replace(TIMESTAMP[rules], "<timestamp>");
}
