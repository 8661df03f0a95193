// A graph of units and its attention map, drawn.
import { clipped, el, quiet, scrolling, svg } from "./dom.js";

const [WIDTH, ROW, LEFT, MOST_LETTERS] = [380, 38, 118, 34];
const MOST_DRAWN = 40; // Units. More make a tangle, and a slow page.

const middle = (index) => ROW * (index + 0.5);

function node(unit, index) {
  return svg("g", { class: `node ${unit.role ?? ""}`, "data-unit": unit.name },
    svg("title", {}, unit.text),
    svg("rect", { x: LEFT, y: middle(index) - 14, width: WIDTH - LEFT - 2, height: 28, rx: 6 }),
    svg("text", { x: LEFT + 8, y: middle(index) + 4 },
      svg("tspan", { class: "name" }, `${unit.negated ? "¬" : ""}${unit.name} `),
      clipped(unit.text, MOST_LETTERS)));
}

// An arc bends further out the more units it passes. A directed one ends a little off centre. The
// others are too many for their labels to be printed.
function arc(edge, label, directed) {
  const inset = directed ? 5 * Math.sign(edge.to - edge.from) : 0;
  const [from, to] = [middle(edge.from) + inset, middle(edge.to) - inset];
  const bend = LEFT - Math.min(LEFT - 8, 18 + 20 * Math.abs(edge.to - edge.from));
  return svg("g", { class: "arc" },
    svg("path", { d: `M${LEFT} ${from} C${bend} ${from} ${bend} ${to} ${LEFT} ${to}` }),
    directed && svg("polygon", { points: `${LEFT},${to} ${LEFT - 9},${to - 4} ${LEFT - 9},${to + 4}` }),
    directed
      ? svg("text", { x: (LEFT + 3 * bend) / 4 - 3, y: (from + to) / 2 + 4 }, label)
      : svg("title", {}, label));
}

export function unitGraph({ units, edges }, labelOf, directed) {
  if (units.length > MOST_DRAWN) return quiet(`${units.length} units are too many to draw.`);
  const told = edges.map((edge) =>
    `${units[edge.from].name} ${directed ? "to" : "and"} ${units[edge.to].name}, ${labelOf(edge)}`);
  const viewBox = `0 0 ${WIDTH} ${ROW * units.length}`;
  return [
    svg("svg", { viewBox, role: "img", "aria-label": `Edges: ${told.join("; ") || "none"}` },
      edges.map((edge) => arc(edge, labelOf(edge), directed)),
      units.map(node)),
    !edges.length && quiet("No two units are linked."),
  ];
}

export function heatMap(title, { units, attention }) {
  if (units.length > MOST_DRAWN) return null;
  const [least, most] = [Math.min(...attention.flat()), Math.max(...attention.flat())];
  const heading = (unit, scope) =>
    el("th", { scope, "data-unit": unit.name, title: unit.text }, unit.name);
  const cell = (weight, row, column) => {
    const share = most > least ? (weight - least) / (most - least) : 1;
    const names = `${units[row].name} ${units[column].name}`;
    return el("td", { "--share": share, class: share > 0.7 && "hot", "data-unit": names }, share.toFixed(2));
  };
  return scrolling(title,
    el("table", { class: "heat" },
      el("caption", {}, title),
      el("tr", {}, el("td"), units.map((unit) => heading(unit, "col"))),
      attention.map((weights, row) =>
        el("tr", {}, heading(units[row], "row"), weights.map((weight, i) => cell(weight, row, i))))));
}
