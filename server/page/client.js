// Calling the server. Paths are relative, so the page works under a proxy's prefix.
import { announce, button, byId, code, copyButton, el, fill, folded, sentence } from "./dom.js";

const KEY_ITEM = "ergo key";
let key = sessionStorage.getItem(KEY_ITEM);
let asking = null;

// Resolves to whether a key was given. Calls that are refused together share one dialog.
function askForKey() {
  asking ??= new Promise((resolve) => {
    const dialog = byId("key-dialog");
    byId("key-note").textContent = key
      ? "That key was not accepted. Try another."
      : "It is kept in this tab only, and sent to this server alone.";
    byId("key").value = dialog.returnValue = "";
    byId("key-form").onsubmit = (event) => {
      event.preventDefault();
      key = byId("key").value.trim();
      sessionStorage.setItem(KEY_ITEM, key);
      dialog.close("given");
    };
    dialog.onclose = () => {
      asking = null;
      resolve(dialog.returnValue === "given");
    };
    dialog.showModal();
  });
  return asking;
}

// JavaScript would round a whole number past 2^53, so its digits are kept as a string.
const keepDigits = (_, value, { source } = {}) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) && /^-?\d+$/.test(source) ? source : value;

const parse = (text) => JSON.parse(text, /\d{16}/.test(text) ? keepDigits : undefined);

async function send(path, body, signal) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (body) headers["Content-Type"] = "application/json";
  const method = body ? "POST" : "GET";
  try {
    const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal });
    const isJson = response.headers.get("Content-Type")?.includes("json");
    const text = await response.text();
    return [response.status, isJson ? parse(text) : text];
  } catch {
    signal?.throwIfAborted();
    throw new Error("The server cannot be reached.");
  }
}

// The reply, or an error with the server's own words, `status`, `code` and `pointer`. It waits
// for a server that is loading.
export async function call(path, body, signal) {
  for (;;) {
    const [status, reply] = await send(path, body, signal);
    if (status === 200) return reply;
    if (reply.code === "loading") await new Promise((resolve) => setTimeout(resolve, 1000));
    else if (status !== 401 || !(await askForKey()))
      throw Object.assign(new Error(reply.detail ? sentence(reply.detail) : `HTTP ${status}`),
        { status, code: reply.code, pointer: reply.pointer });
  }
}

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

// The key stays out of it, since such commands get passed around.
export function curlButton(path, body) {
  const words = ["curl -s", quoted(new URL(path, location.href).href)];
  if (key) words.push('-H "Authorization: Bearer $ERGO_API_KEY"');
  if (body) words.push("-d", quoted(JSON.stringify(body)));
  return copyButton("Copy as curl", words.join(" "));
}

export const rawReply = (reply) => folded("The reply as JSON", code("JSON", JSON.stringify(reply, null, 2)));

const running = new WeakMap();

// Fills `place` with what `work(signal)` gives, or its error. Later work there cancels this.
export async function show(place, waiting, work) {
  running.get(place)?.abort();
  const { signal } = running.set(place, new AbortController()).get(place);
  place.querySelector(":scope > .waiting")?.remove();
  place.prepend(el("p", { class: "waiting" }, waiting));
  place.setAttribute("aria-busy", true);
  announce(waiting);
  const content = await work(signal).catch((error) =>
    el("div", { class: "notice error", role: "alert" },
      el("p", {}, error.message),
      button("Try again", () => show(place, waiting, work))));
  if (signal.aborted) return;
  place.removeAttribute("aria-busy");
  fill(place, content);
}

// Does `work()`, with `place` saying that it is under way, and then why it failed, if it did.
export async function attempt(place, work, waiting = "Working…") {
  const note = el("p", { class: "quiet working" }, waiting);
  fill(place, note);
  try {
    await work();
  } catch (error) {
    if (error.name !== "AbortError") fill(place, el("p", { class: "notice error fault", role: "alert" }, error.message));
  }
  note.remove();
}

// On a phone the result lies below its form, out of sight.
export function reveal(place) {
  const { top } = place.getBoundingClientRect();
  if (top > 0.4 * innerHeight || top < 0) place.scrollIntoView();
}
