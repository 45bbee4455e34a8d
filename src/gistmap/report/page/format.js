// Numbers and calendar periods as people read them.

const WHOLE_NUMBERS = new Intl.NumberFormat("en");
const number = (value) => WHOLE_NUMBERS.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const ratio = (part, whole) => (whole ? part / whole : 0);

/** Never rounds a few down to none, or nearly all up to all. */
function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.99 && share < 1) return `${Math.floor(share * 1000) / 10}%`;
  return `${(100 * share).toFixed(share && share < 0.0995 ? 1 : 0)}%`;
}

const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

/** `start` counts hours from 1970 on the documents' own clock, so no time zone applies. */
function periodName(unit, start) {
  const date = new Date(start * 3600e3);
  const year = date.getUTCFullYear();
  const month = `${MONTHS[date.getUTCMonth()]} ${year}`;
  const day = `${date.getUTCDate()} ${month}`;
  const quarter = `Q${1 + Math.floor(date.getUTCMonth() / 3)} ${year}`;
  const hour = `${day}, ${date.getUTCHours()}:00`;
  return { year: `${year}`, quarter, month, week: day, day, hour }[unit];
}
