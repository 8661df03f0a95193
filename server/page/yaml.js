// As much of YAML as api/openapi.yaml uses: no anchors, tags or comments. A test holds the two equal.

const QUOTED = /'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"/y;
const FLOW_SCALAR = /(?:[^,:[\]{}]|:(?=\S))+/y;
const KEY = /^('[^']*'|[^'"[{].*?):(?: +(.*))?$/;

function scalar(text) {
  if (text.startsWith("'")) return text.slice(1, -1).replaceAll("''", "'");
  return /^(".*"|true|false|null|-?\d+(\.\d+)?)$/.test(text) ? JSON.parse(text) : text;
}

// A value in brackets or braces.
function flow(text) {
  let at = 0;
  const take = (pattern) => {
    pattern.lastIndex = at;
    const found = pattern.exec(text)?.[0];
    at += found?.length ?? 0;
    return found;
  };
  const value = () => {
    take(/[\s,:]*/y);
    const opening = take(/[[{]/y);
    if (!opening) return scalar((take(QUOTED) ?? take(FLOW_SCALAR)).trim());
    const items = [];
    while (!take(/\s*[\]}]/y)) items.push(opening === "[" ? value() : [value(), value()]);
    return opening === "[" ? items : Object.fromEntries(items);
  };
  return value();
}

const depth = (line) => line.search(/\S/);

// `first` is what follows a key on its line, and `lines` the deeper ones after it.
function entry(first, lines) {
  if (!first) return block(lines);
  const margin = depth(lines[0] ?? "");
  const text = lines.map((line) => line.slice(margin)).join("\n").trimEnd();
  const ending = first.endsWith("-") ? "" : "\n";
  if (first.startsWith("|")) return text + ending;
  if (first.startsWith(">")) return text.replace(/\n(\n*)/g, (_, blank) => blank || " ") + ending;
  const whole = [first, ...lines.map((line) => line.trim())].join(" ").trim();
  return /^[[{]/.test(whole) ? flow(whole) : scalar(whole);
}

function block(lines) {
  const margin = depth(lines.find((line) => line.trim()));
  const groups = [];
  for (const line of lines) {
    if (depth(line) === margin) groups.push([line.trim()]);
    else groups.at(-1)?.push(line);
  }
  if (groups[0][0].startsWith("- "))
    return groups.map(([first, ...rest]) =>
      KEY.test(first.slice(2))
        ? block([" ".repeat(margin + 2) + first.slice(2), ...rest])
        : entry(first.slice(2), rest));
  return Object.fromEntries(groups.map(([first, ...rest]) => {
    const [, key, value] = KEY.exec(first);
    return [scalar(key), entry(value, rest)];
  }));
}

export const readYaml = (text) => block(text.split("\n"));
