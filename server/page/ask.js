// The form of a complex question, and what its graph holds.
import { call, reveal, show } from "./client.js";
import { button, byId, counted, el, fill, folded, quiet, table } from "./dom.js";
import { findings, ROUTE } from "./findings.js";
import { describeTriples, readTriples } from "./triples.js";

const FILM_QUESTION =
  "What is the first film that the 38th Governor of California and Linda Hamilton co-starred in?";

function send(request) {
  show(byId("ask-result"), "Working it out…", async (signal) => {
    const body = request();
    return findings(body, await call(ROUTE, body, signal), (more) => send(() => ({ ...body, ...more })));
  });
}

const isPasted = () => !byId("graph").value;

function readForm() {
  const question = byId("ask-question").value;
  if (isPasted()) return { question, triples: readTriples(byId("triples").value) };
  return { question, graph: byId("graph").value, ...(byId("infer").checked ? { infer: true } : {}) };
}

function tryQuestion(question) {
  byId("ask-question").value = question;
  byId("ask-form").requestSubmit();
}

function holdings({ sizes, classes, relations, sample_questions: samples }) {
  const rows = (items, size) => items.map((item) => [item.label, item[size].toLocaleString("en")]);
  return [
    el("h2", {}, "Questions to try"),
    el("ul", { class: "samples" },
      samples.map((text) => el("li", {}, button(text, () => tryQuestion(text), { class: "link" })))),
    folded(`It holds ${counted(sizes.triples, "fact")} of ${counted(sizes.relations, "relation")}`,
      classes.length > 0 && table("Classes", ["Class", "Members"], rows(classes, "members")),
      table("Relations", ["Relation", "Facts"], rows(relations, "triples")),
      sizes.relations > relations.length && quiet(`These are the first ${relations.length}.`)),
  ];
}

// Returns a question to begin with.
function showGraph(graphs) {
  byId("pasted").hidden = !isPasted();
  try {
    const graph = graphs[byId("graph").selectedIndex] ?? describeTriples(readTriples(byId("triples").value));
    byId("infer-label").hidden = !graph.can_infer;
    byId("infer").checked &&= graph.can_infer;
    fill(byId("holdings"), holdings(graph));
    const isExample = graph.name === "films" && graph.relations.some((it) => it.label === "position held");
    return isExample ? FILM_QUESTION : graph.sample_questions[0];
  } catch (error) {
    fill(byId("holdings"), el("p", { class: "notice" }, error.message));
  }
}

export async function startAsk() {
  const { graphs } = await call("v1/graphs");
  fill(byId("graph"),
    graphs.map(({ name }) => el("option", {}, name)),
    el("option", { value: "" }, "Paste your own triples…"));
  byId("triples").oninput = () => showGraph(graphs);
  byId("graph").onchange = () => {
    byId("ask-question").value = showGraph(graphs) ?? "";
    if (byId("ask-question").value) send(readForm);
    else fill(byId("ask-result"));
  };
  byId("ask-question").onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    byId("ask-form").requestSubmit();
  };
  byId("ask-form").onsubmit = (event) => {
    event.preventDefault();
    send(readForm);
    reveal(byId("ask-result"));
  };
  byId("graph").onchange();
}
