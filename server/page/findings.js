// The reply to a complex question: its answer, and what lies behind it.
import { writerOf } from "./cells.js";
import { chartFigure } from "./chart_drawing.js";
import { attempt, curlButton } from "./client.js";
import {
  announce, button, code, copyButton, counted, download, el, fill, marked, percent, quiet, sentence,
} from "./dom.js";
import { grid } from "./grid.js";
import { csvLines, resultOf } from "./rows.js";
import { ROUTE } from "./sources.js";
import { answerList, stepTree } from "./steps.js";
import { exampleLines } from "./terms.js";

const SURE = 0.8;
const MOST_BIG = 4; // Cells of a lone row that are shown large.
const NO_ANSWER = {
  empty: "Nothing fits",
  unsure: "Not sure. Did you mean one of these?",
  ambiguous: "Which one do you mean?",
  unanswerable: "No answer",
  too_costly: "Too much to search",
};

const bigCells = ({ columns, rows }) =>
  el("dl", { class: "big" }, columns.map((column, i) =>
    el("div", {},
      el("dt", {}, column.name === "thing" ? "answer" : column.name),
      el("dd", { title: rows[0][i] }, writerOf(column, rows, i)(rows[0][i])))));

function answers(reply, result) {
  const inferred = reply.answers.filter((answer) => answer.inferred);
  const proven = reply.answers.filter((answer) => !answer.inferred);
  if (inferred.length && result.isWhole())
    return [
      proven.length > 0 && answerList(proven, proven.length),
      el("div", { class: "guesses" },
        el("h3", {}, "Inferred: likely, but not in the graph"),
        answerList(inferred, inferred.length)),
    ];
  if (result.total === 1 && reply.table.columns.length <= MOST_BIG) return bigCells(reply.table);
  return [chartFigure(result, reply.plan), grid(result)];
}

function meanings({ request, reply, again }) {
  const pin = (text, id) =>
    again({ ...request, pins: [...(request.pins ?? []).filter((old) => old.text !== text), { text, id }] });
  return reply.entities
    .filter((entity) => entity.candidates.length > 1)
    .map(({ text, candidates }) =>
      el("div", { class: "row", role: "group", "aria-label": `Meanings of ${text}` },
        el("b", {}, `“${text}”`),
        candidates.filter((term) => term.id).map(({ id, label }) =>
          button([label, id !== label && el("small", {}, id)], () => pin(text, id)))));
}

// The readings that the question was given, but for the one that is shown.
function otherReadings({ asked, reply }) {
  const shown = JSON.stringify(reply.plan);
  return [asked, ...(asked.alternatives ?? [])].filter((it) => it.plan && JSON.stringify(it.plan) !== shown);
}

function readingButtons(turn) {
  const gives = ({ total_answers: total, answers: [first] }) =>
    total === 1 && first ? `Gives ${first.datatype === "number" ? first.value.toLocaleString("en") : first.label}` : counted(total, "row");
  const run = (plan) => turn.again({ plan, infer: turn.request.infer, max_answers: turn.request.max_answers });
  return el("div", { class: "readings", role: "group", "aria-label": "Readings" }, otherReadings(turn).map((it) =>
    button([it.reading, el("small", {}, `${gives(it)} · ${percent(it.confidence)} likely`)], () => run(it.plan))));
}

const linkedWords = (entity, text) =>
  el("mark", {}, text,
    entity.label.toLowerCase() !== text.toLowerCase() && el("small", {}, ` → ${entity.label}`));

function downloadButton(question, result, fault) {
  const name = question.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 8).join("-") ?? "answer";
  return button("Download CSV", () => attempt(fault, async () => {
    await result.loadAll();
    download(`${name}.csv`, csvLines(result));
  }));
}

const query = (language, text) => [code(language, text), copyButton(`Copy the ${language}`, text)];

// Buttons, each of which opens what `panels` makes under its name, in one place below them.
function drawers(panels, ...before) {
  const place = el("div", { class: "drawer" });
  const buttons = Object.entries(panels).filter(([, make]) => make).map(([name, make]) => {
    const toggle = ({ currentTarget: own }) => {
      const opens = own.ariaExpanded === "false";
      for (const it of buttons) it.ariaExpanded = String(opens && it === own);
      fill(place, opens && make());
    };
    return button(name, toggle, { "aria-expanded": "false" });
  });
  return [el("div", { class: "row tabs" }, before, buttons), place];
}

function workings(turn, result) {
  const { source, question, request, reply } = turn;
  const fault = el("div");
  return [
    drawers({
      "Keep as an example": reply.status === "answered" && (() => exampleLines(question, reply.plan, turn.own)),
      "Steps and evidence": reply.steps?.length > 0 && (() => stepTree(reply.steps)),
      SQL: reply.sql && (() => query("SQL", reply.sql)),
      SPARQL: !reply.sql && reply.sparql && (() => query("SPARQL", reply.sparql)),
      "Other readings": reply.status !== "unsure" && otherReadings(turn).length > 0 && (() => readingButtons(turn)),
      JSON: () => [code("JSON", JSON.stringify(reply, null, 2)), curlButton(ROUTE, { graph: source.graph.name, ...request })],
    }, result && downloadButton(question, result, fault)),
    fault,
  ];
}

// A turn has the `question` and the reply that it got, `asked`; the `request` and `reply` that are
// shown, which differ once a reading is chosen; its `source`; `own`, for exampleLines(); and
// `again(request)`, which puts another reply in this one's place.
export function findings(turn) {
  const { source, question, asked, request, reply } = turn;
  const result = reply.status === "answered" && resultOf(source, request, reply);
  const title = result ? counted(result.total, "row") : NO_ANSWER[reply.status] ?? "No answer";
  announce(`${title}. ${reply.answers.slice(0, 5).map((answer) => answer.label).join(", ")}`);
  const isDoubted = reply.confidence < SURE;
  const standing = request.plan
    ? "You chose this reading"
    : result && `Confidence ${percent(reply.confidence)}${isDoubted ? ", so check the reading" : ""}`;
  return el("section", { class: `card verdict answer${result && !isDoubted ? "" : " unsure"}` },
    el("div", { class: "asked" },
      el("h2", { tabindex: -1 }, marked(question, asked.entities, linkedWords)),
      quiet(standing && `${standing} · `, `${Math.round(reply.timing_ms.total)} ms`)),
    reply.reading && el("p", { class: "reading" }, el("span", { class: "quiet" }, "Read as: "), reply.reading),
    !result && el("h3", { class: "silence" }, title),
    reply.detail && el("p", { class: "detail" }, sentence(reply.detail)),
    reply.warnings.length > 0 && el("ul", { class: "warnings" }, reply.warnings.map((it) => el("li", {}, sentence(it)))),
    reply.status === "ambiguous" && meanings(turn),
    reply.status === "unsure" && readingButtons(turn),
    result && el("div", { class: "answers" }, answers(reply, result)),
    workings(turn, result));
}
