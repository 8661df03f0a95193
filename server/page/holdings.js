// What a graph holds, and how its files were read.
import { button, counted, el, folded, quiet, table } from "./dom.js";
import { MANIFEST } from "./sources.js";

const TYPES = { string: "text", boolean: "yes/no" };
const [MOST_OPEN_COLUMNS, MOST_WARNINGS] = [24, 3];

const list = (texts) => el("ul", { class: "remarks-list" }, texts.map((text) => el("li", {}, text)));

function columnItem(column, owner, relations) {
  const unit = relations.get(column.relation)?.unit;
  const about = column.link
    ? `→ ${column.link.table}`
    : [column.name === owner.key && "key", column.hidden ? "hidden" : TYPES[column.datatype] ?? column.datatype, unit];
  return el("li", {},
    el("span", {}, column.name),
    el("small", { class: column.link && "linked", title: column.link && `Links to ${column.link.table}.${column.link.column}` },
      [about].flat().filter(Boolean).join(" · ")));
}

const definedItem = ({ label, definition }) =>
  el("li", { title: definition }, el("i", {}, label), el("small", {}, "defined"));

function tableList({ tables, relations }) {
  const byId = new Map(relations.map((it) => [it.id, it]));
  let columns = 0;
  return [...tables].sort((a, b) => b.rows - a.rows).map((it, index) => {
    columns += it.columns.length;
    const defined = relations.filter((relation) => relation.definition && relation.table === it.name);
    return el("details", { class: "schema", open: !index || columns <= MOST_OPEN_COLUMNS },
      el("summary", {}, el("b", {}, it.name), " ", el("small", {}, counted(it.rows, "row"))),
      el("ul", {}, it.columns.map((column) => columnItem(column, it, byId)), defined.map(definedItem)));
  });
}

function factList({ sizes, classes, relations }) {
  const rows = (items, size) => items.map((item) => [item.label, item[size].toLocaleString("en")]);
  return [
    classes.length > 0 && table("Classes", ["Class", "Members"], rows(classes, "members")),
    table("Relations", ["Relation", "Facts"], rows(relations, "triples")),
    sizes.relations > relations.length && quiet(`These are the first ${relations.length}.`),
  ];
}

export function holdings(graph) {
  const { sizes, tables, warnings, notes } = graph;
  const hasTables = tables.length > 0;
  const contents = hasTables
    ? folded(counted(tables.length, "table"), tableList(graph))
    : folded(`${counted(sizes.triples, "fact")} of ${counted(sizes.relations, "relation")}`, factList(graph));
  contents.open = hasTables && matchMedia("(min-width: 56rem)").matches; // On a phone the question lies below.
  const rest = warnings.slice(MOST_WARNINGS);
  return [
    warnings.length > 0 && el("div", { class: "warnings" },
      el("h3", {}, counted(warnings.length, "warning")),
      list(warnings.slice(0, MOST_WARNINGS)),
      rest.length > 0 && folded(`${rest.length} more`, list(rest))),
    contents,
    notes.length > 0 && folded(`${counted(notes.length, "note")} on how it was read`, list(notes)),
  ];
}

// `load(files)` puts those in the place of the source's.
export function fileList({ files, graph }, load) {
  const isRead = (name) => name === MANIFEST || graph.files.some((it) => it.name.startsWith(name));
  const item = (file) =>
    el("li", {}, file.name, !isRead(file.name) && el("small", { class: "unread" }, "not read"),
      button("×", () => load(files.filter((other) => other !== file)), { "aria-label": `Remove ${file.name}` }));
  return el("ul", { class: "chips files", "aria-label": "Your files" },
    files.map(item),
    files.length > 1 && el("li", { class: "rest" }, button("Remove all", () => load([]), { class: "link" })));
}
