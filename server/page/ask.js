// The Ask view: choosing the data, and asking about it.
import { attempt, call, reveal } from "./client.js";
import { askQuestion, hasBegun, startAfresh } from "./conversation.js";
import { announce, button, byId, counted, el, fill } from "./dom.js";
import { fileList, holdings } from "./holdings.js";
import { addFiles, droppedFiles, filesSource, MANIFEST, servedSource, withFiles } from "./sources.js";
import { suggestions } from "./suggestions.js";
import { terms } from "./terms.js";

let served = []; // The names of the server's graphs.
let yours = null; // The source of the user's files, which is kept while a served graph is chosen.
let source = null;
let changes = Promise.resolve();
let loading = new AbortController();
let suggesting = new AbortController();

const yourFiles = () => yours?.files ?? [];

function ask(question, manner = {}) {
  const own = source.files && { files: yourFiles, save: saveTerms };
  askQuestion({ source, own, question, infer: byId("infer").checked || undefined, ...manner });
}

// If it `opens` a source, the first is asked at once, so that the page is not empty.
async function suggest(opens) {
  suggesting.abort();
  suggesting = new AbortController();
  const { signal } = suggesting;
  const list = fill(byId("suggestions"));
  list.dataset.state = "trying";
  try {
    for await (const question of suggestions(source, signal)) {
      signal.throwIfAborted();
      list.append(el("li", {}, button(question, () => ask(question, { standsAlone: true }))));
      if (opens && list.children.length === 1 && !hasBegun()) ask(question, { standsAlone: true, isQuiet: true });
    }
  } catch {
    // Questions can be asked without these, and then say what is wrong.
  }
  if (!signal.aborted) list.dataset.state = "done";
}

function drawChoice() {
  fill(byId("graph"),
    yours && el("option", { value: "" }, "Your files"),
    served.map((name) => el("option", { value: name }, name)));
  byId("graph").value = source.files ? "" : source.graph.name;
}

function drawSource() {
  const { files, graph } = source;
  drawChoice();
  byId("infer-label").hidden = !graph.can_infer;
  byId("infer").checked &&= graph.can_infer;
  byId("drop").classList.toggle("small", Boolean(files));
  fill(byId("files"), files && fileList(source, (kept) => change(() => loadFiles(kept))));
  fill(byId("holdings"), holdings(graph));
  fill(byId("terms"), files && terms(source, saveTerms, Boolean(byId("define")?.open)));
}

function nextLoad() {
  loading.abort();
  loading = new AbortController();
  return loading.signal;
}

// The conversation goes on, since the tables are the same.
async function saveTerms(files) {
  const wasWithin = byId("terms").contains(document.activeElement);
  source = yours = await filesSource(files, nextLoad());
  drawSource();
  suggest(false);
  announce(`${MANIFEST} was read.`);
  if (wasWithin) byId("define").firstChild.focus();
}

function use(chosen) {
  source = chosen;
  drawSource();
  startAfresh();
  suggest(true);
}

const useServed = async (name) => use(await servedSource(name, nextLoad()));

// Files that the server refuses change nothing.
async function loadFiles(files) {
  if (!files.length) {
    yours = null;
    await useServed(served[0]);
  } else {
    yours = await filesSource(files, nextLoad());
    use(yours);
    announce(`Read ${counted(yours.graph.tables.length, "table")}, with ${counted(yours.graph.warnings.length, "warning")}.`);
  }
  if (document.activeElement === document.body) byId("ask-question").focus({ preventScroll: true });
}

// One at a time, so that files dropped while others are being read join those.
function change(work) {
  changes = changes.then(() => attempt(byId("data-fault"), work, "Reading…")).then(drawChoice);
}

function takeFiles(limits) {
  const add = (chosen) => change(async () => loadFiles(await addFiles(yourFiles(), await chosen, limits)));
  byId("choose").onclick = () => byId("picker").click();
  byId("picker").onchange = ({ target }) => {
    if (target.files.length) add([...target.files].map((file) => [file.name, file]));
    target.value = "";
  };
  byId("paste-form").onsubmit = (event) => {
    event.preventDefault();
    change(async () => {
      await loadFiles(withFiles(yourFiles(), [{ name: "pasted.csv", text: `${byId("pasted").value}\n` }]));
      byId("paste-table").open = false;
      byId("ask-question").focus();
    });
  };

  // Files may be dropped anywhere. Left to itself, the browser would leave the page for them.
  const onFiles = (name, act) => addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", name === "dragover");
    act?.(event);
  });
  onFiles("dragover");
  onFiles("dragleave");
  onFiles("drop", (event) => {
    location.hash = "ask";
    reveal(byId("data"));
    add(droppedFiles(event.dataTransfer, limits));
  });
}

export async function startAsk({ limits }) {
  served = (await call("v1/graphs")).graphs.map((graph) => graph.name);
  await useServed(served[0]);
  takeFiles(limits);
  byId("graph").onchange = ({ target: { value } }) => change(() => (value ? useServed(value) : use(yours)));
  byId("ask-form").onsubmit = (event) => {
    event.preventDefault();
    const question = byId("ask-question").value.trim();
    if (!question) return;
    byId("to-try").open = false; // The answer needs the room.
    ask(question);
  };
}
