// The API's reference, drawn from the contract that the server sends.
import { call, curlButton, show } from "./client.js";
import { button, byId, card, code, el, fill, folded, table } from "./dom.js";

const nameOf = (node) => node.$ref.split("/").at(-1);

// The Markdown of descriptions: `code` and **bold**.
const inline = (text = "") =>
  text.split(/(`[^`]+`|\*\*[^*]+\*\*)/).map((part, i) => {
    if (i % 2 === 0) return part;
    return part[0] === "`" ? el("code", {}, part.slice(1, -1)) : el("b", {}, part.slice(2, -2));
  });

const prose = (text) => text?.split("\n\n").map((paragraph) => el("p", {}, inline(paragraph)));

function openSchema(name) {
  const details = byId(`schema-${name}`);
  details.open = true;
  details.firstChild.focus();
  details.scrollIntoView();
}

function typeOf(schema) {
  const joined = (parts) => parts.map((part, i) => [i > 0 && " or ", part]);
  if (schema.$ref) return button(nameOf(schema), () => openSchema(nameOf(schema)), { class: "link" });
  if (schema.oneOf) return joined(schema.oneOf.map(typeOf));
  if (schema.items) return ["a list of ", typeOf(schema.items)];
  if (schema.enum) return joined(schema.enum.filter(Boolean).map((word) => el("code", {}, word)));
  return joined([schema.type ?? schema.const ?? "anything"].flat().filter((type) => type !== "null"));
}

function bounds(schema) {
  const [least, most] = [schema.minimum ?? schema.minItems, schema.maximum ?? schema.maxItems];
  return [
    least !== undefined && `At least ${least}. `,
    most !== undefined && `At most ${most}. `,
    "default" in schema && `By default ${schema.default}.`,
  ];
}

// A row for each member, and for those of the objects written inside it.
function members(schema, prefix = "") {
  return Object.entries(schema.properties ?? {}).flatMap(([name, own]) => [
    [
      [el("code", {}, prefix + name), schema.required?.includes(name) && el("small", {}, " required")],
      typeOf(own),
      [inline(own.description), " ", bounds(own)],
    ],
    ...members(own.items ?? own, `${prefix}${name}${own.items ? "[]" : ""}.`),
  ]);
}

function schemaEntry([name, schema]) {
  const details = folded(name, prose(schema.description),
    schema.properties
      ? table(name, ["Member", "Type", "Meaning"], members(schema))
      : el("p", {}, typeOf(schema), ". ", bounds(schema)));
  details.id = `schema-${name}`;
  return details;
}

function trial(path, example) {
  if (path.includes("{")) return null;
  const place = el("div");
  const send = () => show(place, "Sending…", async (signal) => {
    const reply = await call(`.${path}`, example, signal);
    return code("Reply", typeof reply === "string" ? reply : JSON.stringify(reply, null, 2));
  });
  return [
    example && code("Example", JSON.stringify(example, null, 2)),
    el("div", { class: "row" }, button("Send", send), curlButton(`.${path}`, example)),
    place,
  ];
}

function operation(contract, path, method, { summary, requestBody, responses }) {
  const body = requestBody?.content["application/json"];
  const rows = Object.entries(responses).map(([status, given]) => {
    const { description, content } = given.$ref ? contract.components.responses[nameOf(given)] : given;
    return [status, typeOf(Object.values(content)[0].schema), inline(description)];
  });
  return folded([el("span", { class: "tag" }, method.toUpperCase()), el("code", {}, path), " ", summary],
    body && el("p", {}, "It takes ", typeOf(body.schema), "."),
    trial(path, body?.example),
    table(`Replies of ${path}`, ["Status", "Body", "When"], rows));
}

export async function startReference() {
  const contract = await call("openapi.json");
  const operations = Object.entries(contract.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, given]) => operation(contract, path, method, given)));
  fill(byId("api-view"),
    card("Routes", operations),
    card("Rules", prose(contract.info.description),
      el("p", {}, "This page is drawn from ", el("a", { href: "openapi.yaml" }, "openapi.yaml"), ".")),
    card("Schemas", Object.entries(contract.components.schemas).map(schemaEntry)));
}
