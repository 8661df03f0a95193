import { startArgument } from "./argument.js";
import { startAsk } from "./ask.js";
import { call, show } from "./client.js";
import { byId } from "./dom.js";
import { startReference } from "./reference.js";

const views = { ask: startAsk, argument: startArgument, api: startReference };
const started = new Set();

async function readInfo() {
  const info = await call("v1/info");
  byId("about").textContent = `${info.version} · ${info.device} · ${info.precision}`;
  return info;
}

// A view starts when it is first opened, so the reference needs no key.
function open() {
  const wanted = location.hash.slice(1);
  const name = Object.hasOwn(views, wanted) ? wanted : "ask";
  for (const link of document.querySelectorAll("nav a")) {
    const own = link.hash.slice(1);
    link.setAttribute("aria-current", own === name ? "page" : false);
    byId(`${own}-view`).hidden = own !== name || !started.has(own);
  }
  show(byId("start"), "Waiting for the server…", async (signal) => {
    if (started.has(name)) return;
    await views[name](name === "api" ? null : await readInfo());
    started.add(name);
    byId(`${name}-view`).hidden = signal.aborted;
  });
}

addEventListener("hashchange", open);
open();
