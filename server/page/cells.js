// A table's cells, as they are shown and compared. A whole number past 2^53 arrives as a string.

export const ID_NAME = /\b(id|code|zip|no)$/i;
const MOST_PLACES = 4; // Numbers with more are rounded for the eye. A download has every digit.

export const isNumeric = (column) => column.type === "number" || column.type === "duration";

const valuesOf = (rows, index) => rows.map((row) => row[index]).filter((cell) => cell !== null);

export const holdsYears = (column, rows, index) =>
  column.type === "number" && /\byear\b/i.test(column.name) &&
  valuesOf(rows, index).every((cell) => Number.isInteger(cell) && cell >= 1000 && cell < 3000);

// Whether its numbers are amounts, and not years or ids.
export const holdsAmounts = (column, rows, index) =>
  isNumeric(column) && !ID_NAME.test(column.name) && !holdsYears(column, rows, index);

function durationText(seconds) {
  const size = Math.round(Math.abs(seconds));
  if (size < 60) return `${Number(seconds.toPrecision(4))} s`;
  const parts = [[Math.floor(size / 3600), "h"], [Math.floor(size / 60) % 60, "min"], [size % 60, "s"]];
  return `${seconds < 0 ? "-" : ""}${parts.filter(([count]) => count).flat().join(" ")}`;
}

// A column's amounts have one number of places, so that they line up.
function amountWriter(values) {
  const placesOf = (value) => String(value).split(".")[1]?.length ?? 0;
  const most = values.reduce((places, value) => Math.max(places, placesOf(value)), 0);
  const places = most > MOST_PLACES ? 2 : most;
  const fixed = new Intl.NumberFormat("en", { minimumFractionDigits: places, maximumFractionDigits: places });
  const small = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
  const isSmall = (value) => value !== 0 && Math.abs(value) < 0.1 && Number(fixed.format(value)) !== value;
  return (value) => (isSmall(value) ? small : fixed).format(value);
}

// A function from a cell of the column to its text.
export function writerOf(column, rows, index) {
  let number = String;
  if (column.type === "duration") number = durationText;
  else if (holdsAmounts(column, rows, index)) number = amountWriter(valuesOf(rows, index));
  return (cell) => {
    if (cell === null) return "–";
    if (typeof cell === "boolean") return cell ? "yes" : "no";
    return typeof cell === "number" ? number(cell) : cell;
  };
}

const named = (part, days) => days.map((day) => new Date(2024, 0, day).toLocaleString("en", { [part]: "long" }));
const CALENDARS = [
  named("weekday", [1, 2, 3, 4, 5, 6, 7]),
  named("month", Array.from({ length: 12 }, (_, month) => 15 + 30 * month)),
];

// A function that orders two cells of the column, neither of which is missing.
export function orderOf(rows, index) {
  const values = valuesOf(rows, index);
  const calendar = CALENDARS.find((names) => values.every((cell) => names.includes(cell)));
  if (calendar) return (a, b) => calendar.indexOf(a) - calendar.indexOf(b);
  const { compare } = new Intl.Collator("en", { numeric: true });
  return (a, b) => (typeof a === "string" && typeof b === "string" ? compare(a, b) : Number(a) - Number(b) || 0);
}
