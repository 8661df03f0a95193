// An answer's table, which sorts by any column. A sort is always over every row.
import { holdsAmounts, isNumeric, orderOf, writerOf } from "./cells.js";
import { attempt } from "./client.js";
import { button, counted, el, fill, quiet, scrolling } from "./dom.js";

const STEP = 100; // Rows that are drawn at a time.
const SHORT = 12; // More rows scroll.
const LONG = 40; // Longer text may wrap.

// Missing cells come last, either way.
function sorted(rows, index, sign) {
  const order = orderOf(rows, index);
  return rows.toSorted(({ [index]: a }, { [index]: b }) =>
    a === null || b === null ? (a === null) - (b === null) : sign * order(a, b));
}

export function grid(result) {
  const { columns, rows, total } = result;
  const [body, footer, fault] = [el("tbody"), el("div", { class: "row" }), el("div")];
  const aligned = columns.map((column, i) => holdsAmounts(column, rows, i) && "figure");
  let [ordered, shown] = [rows, STEP];

  const more = button("Show more", () => attempt(fault, async () => {
    if (shown + STEP > rows.length) await result.loadAll();
    shown += STEP;
    draw();
  }));
  const count = quiet();
  fill(footer, count, more);

  function draw() {
    const visible = ordered.slice(0, shown);
    const writers = columns.map((column, i) => writerOf(column, visible, i));
    const cell = (value, i) => el("td",
      { class: value?.length > LONG ? "long" : aligned[i], title: typeof value === "number" && value },
      writers[i](value));
    fill(body, visible.map((row) => el("tr", {}, row.map(cell))));
    fill(count, visible.length < total && `The first ${visible.length.toLocaleString("en")} of `, counted(total, "row"));
    more.hidden = visible.length >= total;
  }

  // The third press brings the answer's own order back.
  const sortBy = (index) => attempt(fault, async () => {
    await result.loadAll();
    const ways = isNumeric(columns[index]) ? ["descending", "ascending"] : ["ascending", "descending"];
    const way = ways[ways.indexOf(headings[index].ariaSort) + 1] ?? null;
    for (const heading of headings) heading.ariaSort = heading === headings[index] ? way : null;
    ordered = way ? sorted(rows, index, way === "ascending" ? 1 : -1) : rows;
    draw();
  });
  const headings = columns.map((column, i) =>
    el("th", { scope: "col", class: aligned[i] }, button(column.name, () => sortBy(i))));

  draw();
  return el("div", { class: total > SHORT ? "grid tall" : "grid" },
    scrolling("Answers", el("table", {}, el("thead", {}, el("tr", {}, headings)), body)),
    footer,
    fault);
}
