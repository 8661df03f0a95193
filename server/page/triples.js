// Pasted triples. The server reads each cell, as it would a file's.

const HEADER = /^(subject,(predicate|relation),object|head,relation,tail)$/i;

function cellsOf(line, delimiter) {
  const cell = new RegExp(` *"((?:[^"]|"")*)" *[${delimiter}]|([^${delimiter}]*)[${delimiter}]`, "gy");
  return [...(line + delimiter).matchAll(cell)].map(([, quoted, bare]) =>
    (quoted?.replaceAll('""', '"') ?? bare).trim());
}

export function readTriples(text) {
  const triples = [];
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const line = raw.trim();
    if (!line || line.startsWith("#")) return;
    const cells = ["\t", "|", ";", ","]
      .map((delimiter) => cellsOf(line, delimiter))
      .find((found) => found.length === 3 && found.every(Boolean));
    if (!cells)
      throw new Error(`Line ${index + 1} is not a subject, a relation and an object. ` +
        "Put quotes around a cell that has a comma in it.");
    if (triples.length || !HEADER.test(cells.join())) triples.push(cells);
  });
  if (!triples.length) throw new Error("Paste at least one triple.");
  return triples;
}

// In the form of a graph from /v1/graphs.
export function describeTriples(triples) {
  const relations = new Map();
  for (const [subject, label, object] of triples) {
    if (!relations.has(label)) relations.set(label, { label, subject, object, triples: 0 });
    relations.get(label).triples++;
  }
  const sample = ({ label, subject, object }) => {
    if (!/ (in|on|at|to|of|by|for|from|with)$/.test(label)) return `What is the ${label} of ${subject}?`;
    return /^\w+s /.test(label) ? `Who ${label} ${object}?` : `What is ${label} ${object}?`;
  };
  return {
    sizes: { triples: triples.length, relations: relations.size },
    classes: [],
    relations: [...relations.values()].slice(0, 50),
    sample_questions: [...relations.values()].slice(0, 6).map(sample),
  };
}
