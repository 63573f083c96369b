export type DateOrder = "day-first" | "month-first";

const MONTHS = "january february march april may june july august september october november december".split(" ");
const MAX_DATE_LENGTH = 60;
const TWO_DIGIT_YEAR_PIVOT = 69;

const TIME = /[T\s,]+(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s?([ap]m)?\s?(?:Z|UTC|GMT|([+-])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(?<year>\d{4})[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?$/;
const DAY_FIRST = /^(?<day>\d\d?)[-/.](?<month>\d\d?)[-/.](?<year>\d{4}|\d\d)$/;
const MONTH_FIRST = /^(?<month>\d\d?)[-/](?<day>\d\d?)[-/](?<year>\d{4}|\d\d)$/;
const DAY_AND_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th)?[-. ]+(?<month>[a-z]{3,9})[-., ]+(?<year>\d{4}|\d\d)$/i;
const NAME_AND_DAY = /^(?<month>[a-z]{3,9})\.? (?:(?<day>\d\d?)(?:st|nd|rd|th)?,? )?(?<year>\d{4})$/i;

/** Milliseconds since 1970. A time with no zone is taken as UTC, so that it is shown as it was written. */
export function parseDate(text: string, order: DateOrder): number | undefined {
  if (text.length > MAX_DATE_LENGTH) return undefined;
  const time = TIME.exec(text);
  const date = text.slice(0, time?.index);
  const spellings = [YEAR_FIRST, order === "day-first" ? DAY_FIRST : MONTH_FIRST, DAY_AND_NAME, NAME_AND_DAY];
  const parts = spellings.find((spelling) => spelling.test(date))?.exec(date)?.groups;
  if (!parts) return undefined;

  const { year = "", month = "", day = "1" } = parts;
  const century = year.length > 2 ? 0 : Number(year) < TWO_DIGIT_YEAR_PIVOT ? 2000 : 1900;
  const monthIndex = Number(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
  const midnight = new Date(Date.UTC(century + Number(year), monthIndex, Number(day)));
  // A day that does not exist rolls over into another month.
  if (midnight.getUTCMonth() !== monthIndex) return undefined;
  const offset = time ? sinceMidnight(time) : 0;
  return offset === undefined ? undefined : midnight.getTime() + offset;
}

function sinceMidnight(time: RegExpExecArray): number | undefined {
  const [, hours, minutes, seconds = "0", half, sign, zoneHours = "0", zoneMinutes = "0"] = time;
  if (Number(hours) > 24 || Number(minutes) > 59) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hours);
  const zone = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return Math.round(((hour * 60 + Number(minutes) - zone) * 60 + Number(seconds.replace(",", "."))) * 1000);
}
