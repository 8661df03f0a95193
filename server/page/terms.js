// The user's own terms and examples. They are kept in a graph.json among the user's files.
import { attempt } from "./client.js";
import { announce, button, code, copyButton, download, el, fill, folded, quiet } from "./dom.js";
import { MANIFEST, withFiles } from "./sources.js";

const written = (manifest) => `${JSON.stringify(manifest, null, 2)}\n`;
const manifestText = (files) => files.find((it) => it.name === MANIFEST)?.text ?? written({ files: ["."] });
const manifestOf = (files) => JSON.parse(manifestText(files));
const withManifest = (files, text) => withFiles(files, [{ name: MANIFEST, text }]);

// The files, once `change(manifest)` has edited their manifest.
function changed(files, change) {
  const manifest = manifestOf(files);
  change(manifest);
  return withManifest(files, written(manifest));
}

const field = (label, control) => el("label", {}, label, control);

// A form that shows why `submit()` failed, and keeps what was typed.
function form(submit, ...children) {
  const fault = el("div");
  const send = (event) => {
    event.preventDefault();
    attempt(fault, submit);
  };
  return el("form", { submit: send }, children, fault);
}

const sqlName = (name) => (/^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`);

// The columns that a definition in this table may name, as it must write them.
function columnNames(graph, name) {
  const shown = (table) => graph.tables.find((it) => it.name === table)?.columns.filter((it) => it.relation) ?? [];
  const linked = new Set(shown(name).map((it) => it.link?.table).filter((it) => it && it !== name));
  return [
    ...shown(name).map((it) => sqlName(it.name)),
    ...[...linked].flatMap((table) => shown(table).map((it) => `${sqlName(table)}.${sqlName(it.name)}`)),
  ];
}

function defineForm({ graph, files }, save) {
  const tables = graph.tables.filter((it) => it.class).sort((a, b) => b.rows - a.rows);
  const plain = { required: true, spellcheck: "false", autocapitalize: "none" };
  const term = el("input", { id: "term", placeholder: "revenue", pattern: ".*\\S.*", ...plain });
  const formula = el("input", { placeholder: "qty * products.price", ...plain });
  const owner = el("select", {}, tables.map(({ name }) => el("option", { value: name }, name)));
  const columns = el("ul", { class: "columns", "aria-label": "Columns to put in" });
  const insert = (name) => {
    formula.setRangeText(name, formula.selectionStart, formula.selectionEnd, "end");
    formula.focus();
  };
  owner.onchange = () =>
    fill(columns, columnNames(graph, owner.value).map((name) => el("li", {}, button(name, () => insert(name)))));
  owner.onchange();
  const define = () =>
    save(changed(files, (manifest) => {
      manifest.define = { ...manifest.define, [`${owner.value}.${term.value.trim()}`]: formula.value };
    }));
  return tables.length > 0 && form(define,
    field("Term", term),
    tables.length > 1 && field("In the table", owner),
    field("Means", formula),
    quiet("Write it as in SQL: a calculation, a test such as ", el("code", {}, "qty >= 10"),
      ", or a ratio of totals. Click a column to put it in."),
    columns,
    el("button", { type: "submit" }, "Define"));
}

function manifestEditor(files, save) {
  const text = el("textarea", { rows: 10, spellcheck: "false", class: "code" }, manifestText(files));
  const apply = () => {
    JSON.parse(text.value); // Else the server would take it for a broken file of data.
    return save(withManifest(files, text.value));
  };
  return folded(`Edit ${MANIFEST}`, form(apply,
    field("It also takes aliases, types and links", text),
    el("button", { type: "submit" }, "Apply")));
}

// `save(files)` loads those, and rejects if the server does. The terms stay open if they were.
export function terms(source, save, isOpen) {
  const { files } = source;
  const { define = {}, examples = [] } = manifestOf(files);
  const fault = el("div");
  const item = (name, meaning, remove) =>
    el("li", {}, el("span", {}, name, meaning),
      button("×", () => attempt(fault, () => save(changed(files, remove))), { "aria-label": `Remove ${name}` }));
  const [only, other] = source.graph.tables;
  const termOf = (id) => (only && !other ? id.replace(`${only.name}.`, "") : id);
  const items = [
    Object.entries(define).map(([id, formula]) =>
      item(termOf(id), el("code", {}, formula), (manifest) => delete manifest.define[id])),
    examples.map(({ question }, index) =>
      item(`“${question}”`, null, (manifest) => manifest.examples.splice(index, 1))),
  ].flat();
  return [
    items.length > 0 && el("ul", { class: "terms", "aria-label": "Your terms and examples" }, items),
    fault,
    el("details", { id: "define", open: isOpen },
      el("summary", {}, "Define a term"),
      defineForm(source, save),
      manifestEditor(files, save)),
    files.some((it) => it.name === MANIFEST) &&
      quiet(button(`Save ${MANIFEST}`, () => download(MANIFEST, [manifestText(files)]), { class: "link" }),
        ", and drop it in with the files next time."),
  ];
}

// `own` is `{files(), save(files)}` for the user's files, and null for a served graph.
export function exampleLines(question, plan, own) {
  const wording = el("input", { value: question ?? "", required: true });
  const lines = el("div");
  const example = () => ({ question: wording.value.trim(), plan });
  const draw = () => {
    const text = `"examples": [\n  {"question": ${JSON.stringify(example().question)},\n   "plan": ${JSON.stringify(plan)}}\n]`;
    fill(lines, code("The manifest's lines", text), el("div", { class: "row" },
      own && el("button", { type: "submit", class: "primary" }, `Add to ${MANIFEST}`),
      copyButton("Copy the lines", text)));
  };
  const add = async () => {
    await own?.save(changed(own.files(), (manifest) => {
      const others = (manifest.examples ?? []).filter((it) => it.question !== example().question);
      manifest.examples = [...others, example()];
    }));
    if (!own) return;
    const done = el("p", { class: "done", tabindex: -1 }, `Added to ${MANIFEST}.`);
    fill(lines, done);
    done.focus();
    announce(done.textContent);
  };
  wording.oninput = draw;
  draw();
  return form(add,
    quiet(`With these lines in ${MANIFEST}, ergo reads this question, and close rewordings, in this way.`),
    field("The question, worded to stand alone", wording),
    lines);
}
