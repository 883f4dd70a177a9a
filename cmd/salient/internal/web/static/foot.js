// The foot of a view: what can be saved, and the method.

import { request } from "./api.js";
import { asker, questionURL } from "./ask.js";
import { fill, h } from "./dom.js";
import { message } from "./messages.js";
import { unfolding } from "./parts.js";

// answer gives the formula, the command, and the params of what the view shows. Each of saves has a label that
// says just which rows it holds, and the parameters of its table, its chart, or both.
export function foot(question, answer, ...saves) {
  const row = ({ label, table, chart }) =>
    h(
      "div.downloads",
      {},
      h("span", {}, label),
      table && [fileLink("CSV", question, table, "csv"), fileLink("Excel", question, table, "xlsx")],
      chart && fileLink("Chart", question, chart, "svg"),
    );
  const rows = saves.filter(Boolean).map(row);
  return h("div.sources", {}, answer.params && handOver(question, answer.params), rows, method(question, answer));
}

// The button that saves a view as one file.
export function handOver(question, params) {
  const link = fileLink("Hand over", question, params, "html");
  link.classList.add("primary");
  return h(
    "p.hand-over",
    {},
    link,
    "One file for a colleague, with the question, the results and the method. It needs no server.",
  );
}

const fileLink = (text, question, params, format) =>
  h("a.button", { href: questionURL(question, { ...params, format }), download: true, onclick: download }, text);

// The formula and the command, and a statement of method for the question that answer came from.
function method(question, { caption, command, params }) {
  const code = h("code", {}, command);
  const button = h("button", { type: "button", "aria-label": "Copy the command" }, "Copy");
  button.addEventListener("click", () => copy(code, button));
  const statement = async () => {
    const { rows } = await asker().json(question, { ...params, method: true });
    return h("blockquote", {}, rows[0][0]);
  };
  const known = [caption && h("p.method", {}, caption), h("div.command", {}, code, button)];
  return command && unfolding("Method", statement, known);
}

// Left to itself, a browser would hide the server's reason for refusing.
async function download(event) {
  event.preventDefault();
  const link = event.currentTarget;
  if (link.classList.contains("working")) return;
  link.classList.add("working");
  link.parentElement.querySelector(".problem")?.remove();
  try {
    const response = await request(link.href);
    const name = response.headers.get("Content-Disposition").split('"')[1];
    const mark = name.endsWith(".csv") ? "\ufeff" : ""; // without it, Excel misreads accents
    const file = new Blob([mark, await response.blob()], { type: response.headers.get("Content-Type") });
    const href = URL.createObjectURL(file);
    h("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    link.parentElement.append(h("span.problem", { role: "alert" }, message(error.message)));
  }
  link.classList.remove("working");
}

async function copy(code, button) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    fill(button, "Copied");
    setTimeout(() => fill(button, "Copy"), 1500);
  } catch {
    getSelection().selectAllChildren(code); // only loopback and HTTPS have a clipboard
  }
}
