// Questions to try. Each is asked before it is offered. One that is worded here comes with the plan
// that it means, and must give that plan's rows; one of the server's samples must be answered.
import { ID_NAME } from "./cells.js";

const [MOST_OWN, MOST, MOST_COLUMNS, MOST_GROUPS, MOST_SERIES] = [4, 6, 20, 20, 5];
// So that a large source is not kept busy, no larger table is tried, and nothing after this time.
const [MOST_ROWS, PATIENCE_MS] = [1_000_000, 10_000];
const FILM_QUESTION =
  "What is the first film that the 38th Governor of California and Linda Hamilton co-starred in?";

const call = (name, ...args) => ({ function: name, args });
const listed = (values) => values.map((value) => ({ value }));
const planOver = (table, step) => ({ version: 1, steps: [{ op: "scan", class: table.class }, step] });
const grouped = (table, keys, measures) =>
  planOver(table, { op: "aggregate", keys: listed(keys), measures: listed(measures) });

// A table's own columns, and then the text of the tables that it links to, if they are mostly filled.
function columnsOf(graph, table) {
  const relations = new Map(graph.relations.map((it) => [it.id, it]));
  const plain = (owner, path) =>
    owner.columns
      .filter((it) => relations.get(it.relation)?.triples > 0.75 * owner.rows)
      .filter((it) => !it.link && it.name !== owner.key && !owner.label.includes(it.name))
      .map((it) => ({ label: relations.get(it.relation).label, type: it.datatype, value: { path: [...path, it.relation] } }))
      .filter((it) => ["number", "date", "string"].includes(it.type) && !ID_NAME.test(it.label));
  const linked = table.columns.flatMap(({ link }) => {
    const other = link?.relation && graph.tables.find((it) => it.name === link.table && it !== table);
    return other ? plain(other, [link.relation]).filter((it) => it.type === "string") : [];
  });
  return [...plain(table, []), ...linked].slice(0, MOST_COLUMNS);
}

// Gives a column of text its `count` of different values, and any other its `least` and `most`.
async function measureColumns(table, columns, rowsOf) {
  const wanted = (it) => (it.type === "string" ? { count: "count_distinct" } : { least: "min", most: "max" });
  const measures = columns.flatMap((it) => Object.values(wanted(it)).map((name) => call(name, it.value)));
  const [cells = []] = (await rowsOf({ plan: grouped(table, [], measures) })) ?? [];
  for (const it of columns) for (const name of Object.keys(wanted(it))) it[name] = cells.shift();
}

const isYears = (it) => Number.isInteger(it.least) && it.least >= 1800 && it.most <= 2200;

function periodOf(columns) {
  const dates = columns.find((it) => it.type === "date" && it.least && it.least !== it.most);
  if (!dates) return columns.find((it) => it.type === "number" && isYears(it) && it.least < it.most);
  const [from, to] = [dates.least, dates.most].map((date) => 12 * Number(date.slice(0, 4)) + Number(date.slice(5, 7)));
  const label = to - from < 2 ? "day" : to - from < 40 && dates.least.length > 4 ? "month" : "year";
  return { label, value: call(label, dates.value) };
}

// Lists of candidates. The first of a list that works is offered.
function candidates(table, columns, defined) {
  const groups = columns.filter((it) => it.count > 1 && it.count <= Math.min(MOST_GROUPS, table.rows - 1));
  groups.sort((a, b) => (b.count > 2) - (a.count > 2));
  const isWhole = (it) => Number.isInteger(it.least) && Number.isInteger(it.most);
  const amounts = columns.filter((it) => it.type === "number" && !isYears(it) && it.most - it.least > (isWhole(it) ? 1 : 0));
  amounts.sort((a, b) => isWhole(a) - isWhole(b));
  const period = periodOf(columns);
  const things = /s$/i.test(table.name) ? table.name.toLowerCase().replaceAll("_", " ") : "rows";
  const counting = { words: `Number of ${things}`, value: call("count") };
  const averages = amounts.slice(0, 2).map((it) => ({ words: `Average ${it.label}`, value: call("average", it.value) }));
  const by = (measure, ...keys) => keys.every(Boolean) && {
    question: `${measure.words} by ${keys.map((it) => it.label).join(" and ")}`,
    plan: grouped(table, keys.map((it) => it.value), [measure.value]),
  };
  const top = (it) => table.label.length > 0 && table.rows > 5 && {
    question: `Top 5 ${things} by ${it.label}`,
    plan: planOver(table, { op: "limit", count: 5, by: [{ name: "amount", value: it.value, descending: true }] }),
  };
  // A defined term is a column to add up, or else a measure as it is.
  const own = defined.slice(-1).flatMap(({ id, label }) => [
    { words: `Total ${label}`, value: call("sum", { path: [id] }) },
    { words: label, value: { path: [id] } },
  ]);
  return [
    own.flatMap((measure) => [by(measure, period), by(measure, groups[0])]),
    groups.slice(0, 2).flatMap((group) => averages.map((measure) => by(measure, group))),
    [counting, ...averages].map((measure) => by(measure, period)),
    [groups[1], groups[0], groups[2]].map((group) => by(counting, group)),
    amounts.slice(0, 2).map(top),
    [by(counting, period, groups.find((it) => it.count <= MOST_SERIES))],
  ].map((list) => list.filter(Boolean));
}

// The order of rows and of columns may differ, and so may a group for missing keys.
function fingerprint(rows) {
  const text = (cell) => (typeof cell === "number" ? cell.toPrecision(9) : String(cell));
  return JSON.stringify(rows.filter((row) => !row.includes(null)).map((row) => row.map(text).sort()).sort());
}

// Yields each question once it is known to work.
export async function* suggestions({ graph, ask }, signal) {
  const deadline = performance.now() + PATIENCE_MS;
  let offered = 0;
  const isDone = () => offered >= MOST || (offered > 0 && performance.now() > deadline);
  const rowsOf = async (fields) => {
    const reply = await ask({ ...fields, explain: "none", max_answers: 500 }, signal).catch((error) => {
      if (error.status !== 422) throw error;
    });
    return reply?.status === "answered" && reply.total_answers <= 500 ? reply.table.rows : null;
  };
  const works = async ({ question, plan }) => {
    const rows = !isDone() && (await rowsOf({ question }));
    if (!rows || !plan) return Boolean(rows);
    const meant = (await rowsOf({ plan })) ?? [];
    const isFlat = meant.every((row) => row.at(-1) === meant[0].at(-1)); // It would show nothing.
    return !isFlat && fingerprint(rows) === fingerprint(meant);
  };

  const tables = graph.tables.filter((it) => it.class && it.rows <= MOST_ROWS).sort((a, b) => b.rows - a.rows);
  for (const table of tables.slice(0, 2)) {
    const columns = columnsOf(graph, table);
    if (!columns.length || offered >= MOST_OWN || isDone()) continue;
    await measureColumns(table, columns, rowsOf);
    const defined = graph.relations.filter((it) => it.definition && it.table === table.name && it.objects === "number");
    for (const list of candidates(table, columns, defined))
      for (const it of list) {
        if (offered >= MOST_OWN || !(await works(it))) continue;
        offered++;
        yield it.question;
        break;
      }
  }
  const isExample = graph.name === "films" && graph.relations.some((it) => it.label === "position held");
  for (const question of [...(isExample ? [FILM_QUESTION] : []), ...graph.sample_questions])
    if (await works({ question })) {
      offered++;
      yield question;
    }
}
