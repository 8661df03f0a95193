// The chart that suits an answer, as plain data.
//
//     one key that is a period    a line
//     one other key               bars
//     a second key                a series for each of its values
import { holdsAmounts, holdsYears, orderOf, writerOf } from "./cells.js";

const [MOST_GROUPS, MOST_BARS, MOST_SERIES, MOST_PERIODS] = [25, 60, 8, 40000];
const CYCLES = ["weekday", "month_name", "hour", "day_of_month", "quarter_of_year"];
const DAY = 86_400_000;

const padded = (number) => String(number).padStart(2, "0");
const dayText = (day) => new Date(day * DAY).toISOString().slice(0, 10);
const weekOf = (year, month, day) => Math.floor((Date.UTC(year, month, day) / DAY + 3) / 7);

// Each kind of period has a pattern, and counts: from the pattern's numbers to a place, and back.
const PERIODS = [
  [/^(\d{4})$/, (year) => year, (place) => String(place).padStart(4, "0")],
  [/^(\d{4})-Q(\d)$/, (year, part) => 4 * year + part - 1, (place) => `${Math.floor(place / 4)}-Q${(place % 4) + 1}`],
  [/^(\d{4})-(\d\d)$/, (year, part) => 12 * year + part - 1, (place) => `${Math.floor(place / 12)}-${padded((place % 12) + 1)}`],
  [/^(\d{4})-W(\d\d)$/, (year, week) => weekOf(year, 0, 4) + week - 1, (place) => {
    const year = dayText(7 * place).slice(0, 4); // Of the week's Thursday.
    return `${year}-W${padded(place - weekOf(year, 0, 4) + 1)}`;
  }],
  [/^(\d{4})-(\d\d)-(\d\d)$/, (year, month, day) => Date.UTC(year, month - 1, day) / DAY, dayText],
];

// Every period from the first to the last, so that a gap shows. Null unless all are of one kind.
function timeline(values) {
  const texts = values.filter((value) => value !== null).map(String).sort();
  const kind = texts.length > 1 && PERIODS.find(([pattern]) => texts.every((text) => pattern.test(text)));
  if (!kind) return null;
  const [pattern, placeOf, textOf] = kind;
  const [first, last] = [texts[0], texts.at(-1)].map((text) => placeOf(...pattern.exec(text).slice(1).map(Number)));
  const periods = last - first < MOST_PERIODS ? Array.from({ length: last - first + 1 }, (_, i) => textOf(first + i)) : [];
  return periods[0] === texts[0] ? periods : null;
}

// `{axis, series, measures, measure}`: the keys, and the columns that can be drawn, of which one is
// drawn first. Null if no chart suits.
export function rolesOf({ columns, rows }, { steps }) {
  const groups = steps.findLast((step) => step.op === "aggregate")?.keys ?? [];
  const indices = [...columns.keys()];
  const keyOf = (index) => groups.find((key) => key.name === columns[index].name);
  const keys = indices.some(keyOf) ? indices.filter(keyOf) : [0];
  const measures = indices.filter((i) => !keys.includes(i) && holdsAmounts(columns[i], rows, i));
  if (rows.length < 2 || keys.length > 2 || !measures.length) return null;
  if (!keyOf(keys[0]) && holdsAmounts(columns[0], rows, 0)) return null;

  const isRanked = steps.some((step) => step.op === "limit" && !step.per);
  const describe = (index) => ({
    index,
    isTime: !isRanked && (columns[index].type === "date" || holdsYears(columns[index], rows, index)),
    isOrdered: !isRanked && (columns[index].type === "number" || CYCLES.includes(keyOf(index)?.value.function)),
    count: new Set(rows.map((row) => row[index])).size,
  });
  const [axis, series] = keys.map(describe)
    .sort((a, b) => b.isTime - a.isTime || b.isOrdered - a.isOrdered || b.count - a.count);
  const pairs = new Set(rows.map((row) => JSON.stringify(keys.map((index) => row[index]))));
  if (pairs.size < rows.length && (axis.isTime || series)) return null; // Two values would share a place.
  const isListing = !keyOf(keys[0]) && !steps.some((step) => step.op === "limit" || step.op === "sort");
  if (isListing && !axis.isTime && rows.length > MOST_GROUPS) return null;
  const last = steps.findLast((step) => ["share", "change", "running_total"].includes(step.op));
  return { axis, series, measures, measure: measures.find((i) => columns[i].name === last?.name) ?? measures[0] };
}

// The rows of each series, the largest series first.
function splitRows(rows, series, measure) {
  const size = (own) => own.reduce((sum, row) => sum + Math.abs(row[measure]), 0);
  const parts = Map.groupBy(rows, (row) => series && row[series.index]);
  const kept = [...parts].sort(([, a], [, b]) => size(b) - size(a)).slice(0, MOST_SERIES);
  return series?.isOrdered || series?.isTime ? kept.sort(([a], [b]) => a - b) : kept;
}

// `{kind, title, labels, series: [{name, values}], write, note}`. The kind is "line", "columns" or
// "bars", and the note says which rows are left out.
export function chartOf({ columns, rows, total }, { axis, series }, measure) {
  const keyText = (index) => {
    const write = writerOf(columns[index], rows, index);
    return (cell) => (cell === null ? "(none)" : write(cell));
  };
  const parts = splitRows(rows, series, measure);
  const cells = rows.map((row) => row[axis.index]);
  const periods = axis.isTime && timeline(cells);
  let places = series ? [...new Set(cells)] : cells;
  if (axis.isOrdered || axis.isTime) {
    const order = orderOf(rows, axis.index);
    places = places.toSorted((a, b) => (a === null || b === null ? (a === null) - (b === null) : order(a, b)));
  }
  const kind = periods ? "line" : axis.isOrdered || axis.isTime ? "columns" : "bars";
  places = periods || places.slice(0, kind === "bars" ? Math.min(MOST_GROUPS, MOST_BARS / parts.length) : MOST_BARS);

  let drawn = 0;
  const valuesOf = (own) => {
    const byPlace = Map.groupBy(own, (row) => String(row[axis.index])); // Two things may share a label.
    return places.map((place) => {
      const row = byPlace.get(String(place))?.shift();
      drawn += Boolean(row);
      return row && row[measure] !== null ? Number(row[measure]) : null;
    });
  };
  const seriesText = series ? keyText(series.index) : () => columns[measure].name;
  const drawnSeries = parts.map(([name, own]) => ({ name: seriesText(name), values: valuesOf(own) }));
  return {
    kind,
    title: `${columns[measure].name} by ${[axis, series].filter(Boolean).map((it) => columns[it.index].name).join(" and ")}`,
    labels: places.map(keyText(axis.index)),
    series: drawnSeries,
    write: writerOf(columns[measure], rows, measure),
    note: drawn < total && `The chart shows ${drawn.toLocaleString("en")} of the ${total.toLocaleString("en")} rows.`,
  };
}
