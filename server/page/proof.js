// A proof, and the passage as logic. Whatever shows a premise has its number in `data-premise`.
import { card, el, folded, marked, quiet } from "./dom.js";

// Pointing at a step lights the sentences that it rests on.
function lightPremises(holder) {
  const light = (target) => {
    const numbers = target?.closest("[data-premise]")?.dataset.premise.split(" ") ?? [];
    for (const element of holder.querySelectorAll(".premise"))
      element.classList.toggle("lit", numbers.includes(element.dataset.premise));
  };
  for (const name of ["pointerover", "focusin"])
    holder.addEventListener(name, (event) => light(event.target));
  for (const name of ["pointerleave", "focusout"]) holder.addEventListener(name, () => light(null));
  return holder;
}

const markPremise = ({ index }, text) =>
  el("span", { class: "premise", "data-premise": index },
    el("span", { class: "tag" }, `P${index + 1}`),
    el("u", {}, text));

function markedSource(request, premises, source) {
  const own = premises.map((span, index) => ({ ...span, index })).filter((span) => span.source === source);
  return own.length > 0 && el("p", { class: "premises" }, marked(request[source], own, markPremise));
}

function step({ text, premises, from }) {
  const grounds = [...from.map((number) => `step ${number}`), ...premises.map((i) => `P${i + 1}`)];
  return el("li", { "data-premise": premises.join(" "), tabindex: 0 },
    text,
    grounds.length > 0 && el("span", { class: "quiet" }, ` (${grounds.join(", ")})`));
}

const possibleCase = (title, facts) =>
  facts && el("p", {}, el("b", {}, `${title}: `), facts.join(" "));

function asLogic({ sentences, unread }) {
  return folded("The passage as logic",
    sentences.map(({ text, formula }) => [el("p", {}, text), el("p", { class: "logic" }, formula)]),
    unread.map(({ text }) => el("p", {}, el("b", {}, "Not read: "), text)));
}

function whyNoProof({ unread, inconsistent }) {
  if (inconsistent) return "The premises contradict each other, so they prove nothing.";
  return unread.length
    ? "Some of the passage could not be read as logic."
    : "The passage, as it was read, does not settle the question for certain.";
}

export function proofCard(request, { proof, logic }) {
  if (!proof)
    return card("No proof", quiet(`${whyNoProof(logic)} The answer is the model's estimate.`), asLogic(logic));
  return lightPremises(
    card("Proof",
      markedSource(request, proof.premises, "context"),
      markedSource(request, proof.premises, "question"),
      el("ol", { class: "proof" }, proof.steps.map(step)),
      possibleCase("A case where it fails", proof.counterexample),
      possibleCase("A case where it holds", proof.example),
      asLogic(logic)));
}
