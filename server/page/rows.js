// An answer's rows. A reply has the first of them, and its plan gives the rest.
import { isNumeric } from "./cells.js";

const PAGE = 10000; // The most that the server sends at once.

// `{columns, rows, total, isWhole(), loadAll()}`. A request that infers gets a column that says so.
export function resultOf(source, { infer }, reply) {
  const rowsOf = ({ table, answers }) => table.rows.map((row, i) => (infer ? [...row, answers[i].inferred] : row));
  const columns = [...reply.table.columns, ...(infer ? [{ name: "inferred", type: "boolean" }] : [])];
  const rows = rowsOf(reply);
  const total = reply.total_answers;
  let loading = null;
  async function load() {
    while (rows.length < total) {
      const page = await source.ask({ plan: reply.plan, infer, explain: "none", offset: rows.length, max_answers: PAGE });
      if (page.graph.version !== reply.graph.version || page.total_answers !== total || !page.answers.length)
        throw new Error(`The other rows cannot be had: ${page.detail ?? "the data has changed, so ask again"}.`);
      rows.push(...rowsOf(page));
    }
  }
  function loadAll() {
    loading ??= load().finally(() => {
      loading = null;
    });
    return loading;
  }
  return { columns, rows, total, isWhole: () => rows.length >= total, loadAll };
}

// Some spreadsheets skip spaces first, and take the full-width signs too.
const FORMULA = /^[\s\u0085]*[=+\-@＝＋－＠]/;

const csvText = (text) => `"${FORMULA.test(text) ? "'" : ""}${text.replaceAll('"', '""')}"`;

function csvCell(cell, column) {
  const isBare = typeof cell !== "string" || (isNumeric(column) && /^-?\d+$/.test(cell));
  return isBare ? String(cell ?? "") : csvText(cell);
}

// As `ergo ask --csv` writes it, with the byte-order mark that Excel needs to read UTF-8.
export function csvLines({ columns, rows }) {
  const line = (cells) => `${cells.join(",") || '""'}\r\n`;
  return [
    "\ufeff",
    line(columns.map((column) => csvText(column.name))),
    ...rows.map((row) => line(row.map((cell, i) => csvCell(cell, columns[i])))),
  ];
}
