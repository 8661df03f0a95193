// The form of a multiple-choice question, and its options' probabilities.
import { call, curlButton, rawReply, reveal, show } from "./client.js";
import { announce, bar, button, byId, el, fill, percent, quiet } from "./dom.js";
import { explanation, influenceBars } from "./explanation.js";
import { proofCard } from "./proof.js";

const ROUTE = "v1/multiple-choice";
const CLOSE_CALL = 0.15; // A smaller lead over the next option.
const EXAMPLE = {
  context:
    "If the pump fails, the cellar floods. The alarm rings only if the cellar floods. " +
    "The cellar did not flood.",
  question: "Which of the following must be true?",
  options: ["The pump failed.", "The pump did not fail.", "The alarm rang.", "The pump is new."],
};

const letter = (index) => String.fromCharCode(65 + index);
const optionInputs = () => [...byId("options").querySelectorAll("input")];
const optionTexts = () => optionInputs().map((input) => input.value);

function setOptions(texts, limits) {
  const remove = (index) => {
    setOptions(optionTexts().filter((_, i) => i !== index), limits);
    optionInputs()[Math.max(0, index - 1)].focus();
  };
  fill(byId("options"), texts.map((value, i) =>
    el("div", { class: "option-row" },
      el("span", { "aria-hidden": true }, letter(i)),
      el("input", { value, required: true, "aria-label": `Option ${letter(i)}` }),
      button("×", () => remove(i), {
        "aria-label": `Remove option ${letter(i)}`,
        disabled: texts.length <= limits.min_options,
      }))));
  byId("add-option").disabled = texts.length >= limits.max_options;
}

function setQuestion({ context, question, options }, limits) {
  byId("context").value = context;
  byId("argument-question").value = question;
  setOptions(options, limits);
}

function verdict(reply) {
  const [first, second] = [...reply.options].sort((a, b) => b.probability - a.probability);
  const isClose = first.probability - second.probability < CLOSE_CALL;
  const words = isClose
    ? `A close call between ${letter(first.index)} and ${letter(second.index)}`
    : `${letter(first.index)}. ${reply.answer.text}`;
  announce(words);
  return { words, isClose, leaders: isClose ? [first, second] : [first] };
}

function result(request, reply, signal) {
  const { words, isClose, leaders } = verdict(reply);
  const explained = el("div", { class: "stack" });
  let withInfluence = null; // It takes a pass for each unit, so it comes second, and once.
  const explain = (index) => {
    const place = el("div");
    fill(explained, explanation(request, reply.options[index], letter(index), place));
    show(place, "Asking again without each unit…", async () => {
      withInfluence ??= call(ROUTE, { ...request, influence: true, prove: false }, signal);
      const again = await withInfluence.catch((error) => {
        withInfluence = null;
        throw error;
      });
      announce(words);
      return influenceBars(again.options[index].explanation);
    });
  };
  explain(reply.answer.index);
  const choices = reply.options.map((option) =>
    el("label", { class: leaders.includes(option) ? "choice leads" : "choice" },
      el("input", {
        type: "radio",
        name: "explained",
        checked: option.index === reply.answer.index,
        change: () => explain(option.index),
      }),
      el("span", {}, `${letter(option.index)}. ${request.options[option.index]}`,
        option.verdict !== "unread" && el("span", { class: "quiet" }, ` (${option.verdict})`)),
      bar(option.probability),
      el("span", { class: "figure" }, percent(option.probability))));
  return [
    el("section", { class: isClose ? "card verdict unsure" : "card verdict" },
      el("h2", {}, words),
      el("div", { role: "radiogroup", "aria-label": "The option to explain" }, choices),
      el("div", { class: "row" },
        curlButton(ROUTE, request),
        quiet(`${Math.round(reply.timing_ms.total)} ms. Pick an option to see its explanation.`))),
    proofCard(request, reply),
    explained,
    rawReply(reply),
  ];
}

async function answer(signal) {
  const request = {
    context: byId("context").value,
    question: byId("argument-question").value,
    options: optionTexts(),
    explain: "all",
    ...(byId("models").hidden ? {} : { model: byId("model").value }),
  };
  return result(request, await call(ROUTE, request, signal), signal);
}

export function startArgument({ models, limits }) {
  const place = byId("argument-result");
  const choosers = models.filter((model) => model.kind === "choice");
  fill(byId("model"), choosers.map(({ name }) => el("option", {}, name)));
  byId("models").hidden = choosers.length < 2;
  byId("model").onchange = () =>
    fill(byId("licence"), `The model's terms: ${choosers[byId("model").selectedIndex].licence}`);
  byId("model").onchange();
  byId("add-option").onclick = () => {
    setOptions([...optionTexts(), ""], limits);
    optionInputs().at(-1).focus();
  };
  byId("split").onclick = () => {
    show(place, "Reading the question…", async (signal) => {
      setQuestion(await call("v1/split", { text: byId("exam").value }, signal), limits);
      return answer(signal);
    });
    reveal(place);
  };
  byId("argument-form").onsubmit = (event) => {
    event.preventDefault();
    show(place, "Weighing the options…", answer);
    reveal(place);
  };
  setQuestion(EXAMPLE, limits);
  show(place, "Weighing the options…", answer);
}
