// A reading's sub-questions as a tree. Each stands below the steps that it builds on.
import { bar, counted, el, folded, percent, table } from "./dom.js";

const MOST_LISTED = 8;

const score = (item) => `inferred, score ${item.score.toPrecision(2)}`;

const rounded = (value) => (typeof value === "number" && value % 1 ? Number(value.toPrecision(7)) : value);

function chip(answer) {
  const notes = Object.entries(answer.values).map(([name, value]) => `${name}: ${rounded(value)}`);
  if (answer.inferred) notes.push(score(answer));
  return el("li", { class: answer.inferred && "inferred" },
    answer.label,
    notes.length > 0 && el("small", {}, notes.join("; ")));
}

export function answerList(answers, total) {
  const rest = total ? `and ${total - answers.length} more` : "nothing";
  return el("ul", { class: "chips" },
    answers.map(chip),
    (!total || total > answers.length) && el("li", { class: "rest" }, rest));
}

function evidence(step, inferred) {
  const own = step.evidence.filter((fact) => fact.inferred === inferred);
  const row = (fact) => [fact.subject.label, fact.relation.label, fact.object.label, inferred && score(fact)];
  const title = inferred ? counted(own.length, "inferred fact") : `Evidence: ${step.sampled ? "a sample of " : ""}${counted(own.length, "fact")}`;
  return own.length > 0 && el("div", { class: inferred && "guesses" },
    folded(title, table(title, ["Subject", "Relation", "Object", inferred ? "Score" : ""], own.map(row))));
}

function stepCard(step) {
  const remarks = [
    step.operation,
    step.inputs.length > 0 && `builds on ${[...step.inputs].sort((a, b) => a - b).join(" and ")}`,
    step.chosen_by === "prior" && "put next by the prior",
  ];
  return el("div", { class: "step" },
    el("span", { class: "order" }, step.order),
    el("div", {},
      el("h3", {}, step.question),
      answerList(step.answers.slice(0, MOST_LISTED), step.total_answers),
      el("p", { class: "quiet remarks" },
        el("span", {}, remarks.filter(Boolean).join(" · ")),
        step.chosen_by !== "plan" && el("span", { title: "The chance of a wrong final answer, as it looked at this step" },
          `risk ${percent(step.risk)} `, bar(step.risk))),
      evidence(step, false),
      evidence(step, true)));
}

export function stepTree(steps) {
  const parentOf = (step) => steps.find((later) => later.inputs.includes(step.order));
  const branches = (parent) => {
    const own = steps.filter((step) => parentOf(step) === parent);
    return own.length > 0 &&
      el("ol", { class: "tree" }, own.map((step) => el("li", {}, branches(step), stepCard(step))));
  };
  return branches(undefined);
}
