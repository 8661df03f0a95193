// The questions that have been asked, the newest first. The server keeps no conversation, so each
// question is sent with the plan of the last answer.
import { reveal, show } from "./client.js";
import { button, byId, el, fill, folded } from "./dom.js";
import { findings } from "./findings.js";

const [FIRST_ROWS, MOST_TURNS] = [1000, 30];
let last = null; // The `question` and `plan` of the answer that a follow-up follows.

function follow(turn) {
  last = turn;
  const afresh = () => {
    startAfresh();
    byId("ask-question").focus();
  };
  fill(byId("following"), turn && [
    el("span", {}, `Following on from “${turn.question}”`),
    button("Start afresh", afresh, { class: "link" }),
  ]);
  byId("ask-question").placeholder = turn ? "Ask a follow-up, or a new question" : "Ask a question about this data";
}

export function startAfresh() {
  follow(null);
  fill(byId("ask-result"));
  fill(byId("earlier"));
  byId("to-try").open = true;
}

export const hasBegun = () => byId("ask-result").hasChildNodes();

// The newest turn is folded away, if it has a reply.
function newPlace(question) {
  const old = byId("ask-result").firstChild;
  if (old?.querySelector(".answer")) byId("earlier").prepend(folded(old.dataset.question, old));
  byId("earlier").children[MOST_TURNS]?.remove();
  const place = el("div", { "data-question": question });
  fill(byId("ask-result"), place);
  return place;
}

function localToday() {
  const now = new Date();
  return new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

// `own` is for exampleLines(). A question that `standsAlone` is sent with no `after`.
// One that `isQuiet` was not the user's own, so the next does not follow it up.
export function askQuestion({ source, own, question, infer, standsAlone, isQuiet }) {
  const place = newPlace(question);
  let asked;
  const send = (request) => show(place, "Working it out…", async (signal) => {
    const reply = await source.ask(request, signal).catch((error) => {
      if (error.pointer?.startsWith("/after")) { // The data has changed under the last answer.
        follow(null);
        request.after = undefined;
      }
      throw error;
    });
    if (!place.isConnected) return null;
    if (request.question) asked = reply;
    const isUnderstood = reply.plan && ["answered", "empty"].includes(reply.status);
    if (isUnderstood && !isQuiet) follow({ question, plan: reply.plan });
    const box = byId("ask-question");
    if (box.value.trim() === question) {
      if (isUnderstood) box.value = "";
      else box.setSelectionRange(0, box.value.length); // To be reworded, or typed over.
    }
    return findings({ source, own, question, asked, request, reply, again });
  });
  const again = (request) => send(request).then(() => place.querySelector("h2")?.focus());
  const after = standsAlone ? undefined : last?.plan;
  send({ question, after, infer, today: localToday(), max_answers: FIRST_ROWS });
  if (!isQuiet) reveal(byId("ask-form"));
}
