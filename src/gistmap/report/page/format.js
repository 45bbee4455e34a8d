// Numbers and calendar periods as people read them.

const WHOLE_NUMBERS = new Intl.NumberFormat("en");
/** The normal quantile of a 95% interval. */
const Z = 1.959964;
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** @param {number} value */
export const number = (value) => WHOLE_NUMBERS.format(value);
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
/** @param {number[]} values */
export const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
/** @param {number} part @param {number} whole */
export const ratio = (part, whole) => (whole ? part / whole : 0);
/** @param {number} length */
export const range = (length) => Array.from({ length }, (_, at) => at);
/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} seconds Since 1970. */
export const moment = (seconds) =>
  new Date(1000 * seconds).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** Never rounds a few down to none, or nearly all up to all. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.99 && share < 1) return `${Math.floor(share * 1000) / 10}%`;
  return `${(100 * share).toFixed(share && share < 0.0995 ? 1 : 0)}%`;
}

/** @param {Pair} interval */
export const percentRange = ([low, high]) => `${percent(low)} to ${percent(high)}`;

/**
 * Wilson's interval, as in the run's tables. A report that is offline needs it for a selection.
 * @param {number} hits
 * @param {number} total
 * @returns {Pair}
 */
export function shareInterval(hits, total) {
  const middle = (hits + Z ** 2 / 2) / (total + Z ** 2);
  const reach =
    (Z * Math.sqrt(ratio(hits, total) * (total - hits) + Z ** 2 / 4)) / (total + Z ** 2);
  return [hits ? middle - reach : 0, hits < total ? middle + reach : 1];
}

/** @param {number} value @param {number} decimals @param {boolean} [signed] */
export const decimal = (value, decimals, signed = false) =>
  value
    .toLocaleString("en", {
      minimumFractionDigits: decimals,
      maximumFractionDigits: decimals,
      signDisplay: signed ? "exceptZero" : "auto",
    })
    .replace("-", "−");

/**
 * Periods start on the documents' own clock, so no time zone applies.
 * @param {Periods} periods
 * @param {number} period
 */
export function periodName({ unit, starts }, period) {
  const date = new Date(starts[period] * 3600e3);
  const year = date.getUTCFullYear();
  const month = `${MONTHS[date.getUTCMonth()]} ${year}`;
  const day = `${date.getUTCDate()} ${month}`;
  const quarter = `Q${1 + Math.floor(date.getUTCMonth() / 3)} ${year}`;
  const hour = `${day}, ${date.getUTCHours()}:00`;
  return { year: `${year}`, quarter, month, week: day, day, hour }[unit];
}

/** @param {Periods} periods @param {number} first @param {number} [last] */
export function periodPhrase(periods, first, last = first) {
  const names = [...new Set([first, last])].map((period) => periodName(periods, period));
  const weeks = first === last ? "Week of " : "Weeks of ";
  return `${periods.unit === "week" ? weeks : ""}${names.join(" to ")}`;
}
