// The reply to a complex question: its answers, and the readings behind them.
import { curlButton, rawReply } from "./client.js";
import {
  announce, button, card, code, copyButton, counted, el, fill, folded, marked, percent, quiet, table,
} from "./dom.js";
import { answerList, stepTree } from "./steps.js";

export const ROUTE = "v1/complex-question";
const PAGE = 100; // The server's default.
const SURE = 0.8;
const NO_ANSWER = {
  empty: "Nothing fits",
  unsure: "Not sure",
  ambiguous: "Which one do you mean?",
  unanswerable: "No answer",
  too_costly: "Too much to search",
};

const shown = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? ""));

function answerTable(answers) {
  const columns = [...new Set(answers.flatMap((answer) => Object.keys(answer.values)))];
  if (answers.length < 2 || !columns.length) return answerList(answers, answers.length);
  const row = ({ label, values }) => [label, ...columns.map((name) => shown(values[name]))];
  return table("Answers", ["Answer", ...columns], answers.map(row));
}

function answers(reading) {
  const inferred = reading.answers.filter((answer) => answer.inferred);
  const proven = reading.answers.filter((answer) => !answer.inferred);
  return el("div", { class: "answers" },
    proven.length > 0 && answerTable(proven),
    inferred.length > 0 && el("div", { class: "guesses" },
      el("h3", {}, "Inferred: likely, but not in the graph"),
      answerList(inferred, inferred.length)));
}

function pages(request, reply, again) {
  const offset = request.offset ?? 0;
  if (reply.total_answers <= PAGE) return null;
  return el("div", { class: "row" },
    button("Earlier", () => again({ offset: offset - PAGE }), { disabled: !offset }),
    button("Later", () => again({ offset: offset + PAGE }), { disabled: offset + PAGE >= reply.total_answers }),
    quiet(`${offset + 1} to ${offset + reply.answers.length}`));
}

function candidates(request, reply, again) {
  const pin = (text, id) =>
    again({ pins: [...(request.pins ?? []).filter((old) => old.text !== text), { text, id }] });
  return reply.entities
    .filter((entity) => entity.candidates.length > 1)
    .map(({ text, candidates: terms }) =>
      el("div", { class: "row", role: "group", "aria-label": `Meanings of ${text}` },
        el("b", {}, `“${text}”`),
        terms.filter((term) => term.id).map(({ id, label }) =>
          button([label, id !== label && el("small", {}, id)], () => pin(text, id)))));
}

const linkedWords = (entity, text) =>
  el("mark", {}, text,
    entity.label.toLowerCase() !== text.toLowerCase() && el("small", {}, ` → ${entity.label}`));

function outcome(request, reply, reading, again) {
  const isBest = reading === reply;
  const isAnswered = reading.answers.length > 0;
  const isSure = isAnswered && reading.confidence >= SURE;
  const title = isAnswered
    ? counted(reading.total_answers, "answer")
    : NO_ANSWER[isBest ? reply.status : "empty"] ?? "No answer";
  announce(`${title}. ${reading.answers.slice(0, 5).map((answer) => answer.label).join(", ")}`);
  return el("section", { class: isSure ? "card verdict" : "card verdict unsure" },
    el("p", { class: "passage" }, marked(request.question, reply.entities, linkedWords)),
    el("h2", {}, title, !isBest && ", by another reading"),
    isBest && reply.detail && el("p", {}, reply.detail),
    isBest && reply.status === "ambiguous" && candidates(request, reply, again),
    answers(reading),
    reading.reading && el("p", {}, quiet("Read as: "), reading.reading),
    reading.warnings?.map((warning) => el("p", {}, el("b", {}, "Warning: "), warning)),
    isBest && pages(request, reply, again),
    el("div", { class: "row" },
      curlButton(ROUTE, request),
      quiet(
        isAnswered && `Confidence ${percent(reading.confidence)}${isSure ? "" : ", so read the steps"}. `,
        `${Math.round(reply.timing_ms.total)} ms.`)));
}

function summary(reading, index) {
  const labels = reading.answers.slice(0, 2).map((answer) => answer.label).join(", ");
  const more = reading.total_answers > 2 ? ` and ${reading.total_answers - 2} more` : "";
  return `${index + 1}. ${labels || "nothing"}${more} (${percent(reading.confidence)})`;
}

// `again(fields)` asks once more, with those fields added.
export function findings(request, reply, again) {
  const holder = el("div", { class: "stack" });
  const readings = [reply, ...(reply.alternatives ?? [])];
  const draw = (reading) => {
    const pick = (other, index) => {
      const choose = () => draw(other).querySelector("[aria-pressed=true]").focus();
      return button(summary(other, index), choose, { "aria-pressed": String(other === reading) });
    };
    return fill(holder,
      outcome(request, reply, reading, again),
      reading.steps?.length > 0 && card("Sub-questions, in the order answered", stepTree(reading.steps)),
      readings.length > 1 && card("Readings of the question", el("div", { class: "row" }, readings.map(pick))),
      reading.sql && folded("The same in SQL", code("SQL", reading.sql), copyButton("Copy the SQL", reading.sql)),
      reading.sparql &&
        folded("The same in SPARQL", code("SPARQL", reading.sparql), copyButton("Copy the query", reading.sparql)),
      rawReply(reply));
  };
  return draw(reply);
}
