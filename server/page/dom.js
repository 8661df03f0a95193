// Building elements. A string always becomes a text node, never markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

// A function is a listener, and a name that starts with "--" a CSS variable.
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value !== undefined && value !== null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export const el = (tag, attributes = {}, ...children) =>
  dress(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, click, attributes = {}) =>
  el("button", { type: "button", click, ...attributes }, label);

export const quiet = (...children) => el("p", { class: "quiet" }, children);

export const card = (title, ...children) =>
  el("section", { class: "card" }, el("h2", {}, title), children);

export const folded = (summary, ...children) =>
  el("details", {}, el("summary", {}, summary), children);

// What may be wider than a phone scrolls by itself, by keyboard too.
export const scrolling = (label, child) =>
  el("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": label }, child);

export const code = (label, text) => scrolling(label, el("pre", {}, text));

export function table(label, headings, rows) {
  const head = el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)));
  const body = rows.map((cells) => el("tr", {}, cells.map((cell) => el("td", {}, cell))));
  return scrolling(label, el("table", {}, el("thead", {}, head), el("tbody", {}, body)));
}

export const bar = (share) =>
  el("span", { class: "bar", "--share": share, "aria-hidden": true }, el("span"));

// No estimate is shown as a certainty.
export function percent(share) {
  if (share > 0.995) return ">99%";
  return share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

// One of the server's messages. A file's name at its start keeps its case.
export const sentence = (text) =>
  text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()) + (/[.?!]$/.test(text) ? "" : ".");

export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;

export function clipped(text, most) {
  const points = [...text];
  return points.length > most ? `${points.slice(0, most - 1).join("")}…` : text;
}

// The text, with `wrap(span, its text)` in place of each span. Offsets are code points.
export function marked(text, spans, wrap) {
  const points = [...text];
  const parts = [];
  let at = 0;
  for (const span of [...spans].sort((a, b) => a.start - b.start)) {
    if (span.start < at) continue;
    parts.push(points.slice(at, span.start).join(""));
    parts.push(wrap(span, points.slice(span.start, span.end).join("")));
    at = span.end;
  }
  return [...parts, points.slice(at).join("")];
}

export function announce(text) {
  byId("spoken").textContent = text;
}

// `parts` are the file's text.
export function download(name, parts) {
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Over plain HTTP there is no clipboard API, except on localhost.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement;
  const holder = el("textarea", { class: "unseen" }, text);
  document.body.append(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  focused.focus();
  if (!copied) throw new Error("the browser refused");
}

export function copyButton(label, text) {
  const self = button(label, async () => {
    self.textContent = await copy(text).then(() => "Copied", () => "Could not copy");
    announce(self.textContent);
    setTimeout(() => fill(self, label), 1500);
  });
  return self;
}
