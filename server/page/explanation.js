// One option's explanation. Whatever shows a unit has its name in `data-unit`.
import { bar, card, el, marked, quiet } from "./dom.js";
import { heatMap, unitGraph } from "./figures.js";

const overlap = (a, b) => a.source === b.source && a.start < b.end && b.start < a.end;

// Pointing at a unit lights it, and the units of the other graph that share its words.
function lightUnits(holder, { logical, syntax }) {
  const units = [...logical.units, ...syntax.units];
  const light = (target) => {
    const names = target?.closest("[data-unit]")?.dataset.unit.split(" ") ?? [];
    const pointed = units.filter((unit) => names.includes(unit.name));
    const lit = units.filter((unit) => pointed.some((own) => overlap(own, unit)));
    for (const element of holder.querySelectorAll("[data-unit]"))
      element.classList.toggle("lit", lit.some((unit) => unit.name === element.dataset.unit));
  };
  for (const name of ["pointerover", "focusin"])
    holder.addEventListener(name, (event) => light(event.target));
  for (const name of ["pointerleave", "focusout"]) holder.addEventListener(name, () => light(null));
  return holder;
}

const markUnit = (unit, text) =>
  el("span", { class: `unit ${unit.role}`, "data-unit": unit.name, tabindex: 0 },
    el("span", { class: "tag" }, `${unit.name} ${unit.role}`),
    unit.negated && el("span", { class: "tag negated" }, "¬ negated"),
    el("span", { class: "words" }, text));

function markedText(text, units, source) {
  return marked(text, units.filter((unit) => unit.source === source), markUnit);
}

const formula = (expression) =>
  expression.split(/(U\d+)/).map((part, i) => (i % 2 ? el("span", { "data-unit": part }, part) : part));

export function influenceBars({ logical }) {
  const units = logical.units.filter((unit) => "influence" in unit);
  if (!units.length) return quiet("There is no passage to take units from.");
  return units.map(({ name, text, influence }) =>
    el("div", { class: influence < 0 ? "influence against" : "influence", "data-unit": name },
      el("span", {}, el("b", {}, name), " ", text),
      bar(Math.abs(influence)),
      el("span", { class: "figure" },
        `${influence < -0.0005 ? "−" : "+"}${Math.abs(100 * influence).toFixed(1)}`)));
}

export function explanation(request, option, letter, influencePlace) {
  const { logical, syntax } = option.explanation;
  const holder = el("div", { class: "stack" },
    card("The argument",
      el("p", { class: "passage" }, markedText(request.context, logical.units, "context")),
      el("p", { class: "passage" },
        el("b", {}, `Option ${letter}: `),
        markedText(request.options[option.index], logical.units, "option")),
      logical.expression && el("p", { class: "formula" }, formula(logical.expression))),
    card(`What option ${letter} rests on`,
      quiet("The points of the model's probability that it loses when the question is asked without the unit."),
      influencePlace),
    el("div", { class: "pair" },
      card("Logical graph",
        unitGraph(logical, (edge) => edge.connective, true),
        heatMap("Attention in the logical graph", logical)),
      card("Co-occurrence graph",
        unitGraph(syntax, (edge) => `overlap ${edge.overlap.toFixed(2)}`, false),
        heatMap("Attention in the co-occurrence graph", syntax))),
    quiet("Each map is scaled from 0 to 1, and a row shows where that unit looked. " +
      "That is not what the answer rests on."));
  return lightUnits(holder, option.explanation);
}
