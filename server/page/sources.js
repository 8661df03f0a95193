// Where answers come from: a graph that the server was started with, or the user's files. A source
// is `{graph, ask(fields, signal)}`, where `graph` is the server's account of what it holds.
import { call } from "./client.js";
import { megabytes } from "./dom.js";

export const ROUTE = "v1/complex-question";
export const MANIFEST = "graph.json";

export async function servedSource(name, signal) {
  const graph = await call(`v1/graphs/${encodeURIComponent(name)}`, undefined, signal);
  return { graph, ask: (fields, later) => call(ROUTE, { graph: name, ...fields }, later) };
}

// `files` are as the API takes them. They stay here too, since the server may drop its copy.
export async function filesSource(files, signal) {
  const graph = await call("v1/files", { files }, signal);
  async function ask(fields, later) {
    try {
      return await call(ROUTE, { graph: graph.name, ...fields }, later);
    } catch (error) {
      if (error.code !== "unknown_graph") throw error;
    }
    const reply = await call(ROUTE, { files, ...fields }, later);
    graph.name = reply.graph.name;
    return reply;
  }
  return { graph, files, ask };
}

// A later file takes the place of an earlier one of its name.
export const withFiles = (files, more) => [...new Map([...files, ...more].map((it) => [it.name, it])).values()];

export const sizeOf = (file) => file.text?.length ?? 0.75 * file.base64.length;

// The server tells a file's encoding from its bytes, so they go as they are.
function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split("base64,")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

// `chosen` are pairs of a name and a File. They join the files that are `held`.
export async function addFiles(held, chosen, limits) {
  const others = held.filter((file) => !chosen.some(([name]) => name === file.name));
  const size = chosen.reduce((sum, [, file]) => sum + file.size, others.reduce((sum, it) => sum + sizeOf(it), 0));
  const most = 0.75 * limits.max_files_body_bytes;
  if (size > most)
    throw new Error(`These files come to ${megabytes(size)}, and the page takes ${megabytes(most)}. ` +
      "For more, start the server with --graph and their folder.");
  const read = async ([name, file]) =>
    name === MANIFEST ? { name, text: await file.text() } : { name, base64: await base64Of(file) };
  return withFiles(held, await Promise.all(chosen.map(read)));
}

async function* entriesOf(folder) {
  const reader = folder.createReader();
  for (;;) {
    const some = await new Promise((...ends) => reader.readEntries(...ends));
    if (!some.length) return;
    yield* some;
  }
}

// The pairs for what was dropped. A lone folder stands for its contents. Call it during the event.
export async function droppedFiles({ items, files }, limits) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...files].map((file) => [file.name, file]);
  const top = entries.length === 1 ? entries[0].fullPath : "";
  const found = [];
  for (const entry of entries) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory) for await (const inner of entriesOf(entry)) entries.push(inner);
    else found.push([entry.fullPath.slice(top.length + 1), await new Promise((...ends) => entry.file(...ends))]);
    if (found.length > limits.max_files) throw new Error(`The page takes at most ${limits.max_files} files.`);
  }
  return found;
}
