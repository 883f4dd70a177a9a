// Pieces that several views have: links, notes, paging, downloads and the command.

import { apiURL, request } from "./api.js";
import { fill, h, sentence } from "./dom.js";
import { exclude } from "./settings.js";
import { change, changedURL, getNumber, settings, viewURL } from "./state.js";

// A term may stand for several forms, so its concordance takes in all of them.
export const termURL = (term) => viewURL("kwic", { q: term, "all-forms": true });
export const termLink = (term) => h("a.term", { href: termURL(term), dir: "auto" }, term);

export const docURL = (doc, place = {}) => viewURL("document", { doc, ...place });
export const shortName = (id) => id.slice(id.indexOf("/") + 1).replace(/\.txt$/, "");
export const docLink = (id, label) => h("a.doc", { href: docURL(id), title: id }, label || shortName(id));

export function excludableTerm(corpus, term) {
  const label = `Exclude “${term}”`;
  const button = h(
    "button.exclude",
    { type: "button", title: label, "aria-label": label, onclick: () => exclude(corpus, term) },
    "×",
  );
  return h("span.excludable", {}, termLink(term), !term.includes(" ") && button);
}

// A cell with highlights is a list, in which every second string is one.
export const highlighted = (cell) =>
  Array.isArray(cell) ? cell.map((text, i) => (i % 2 ? h("mark", {}, text) : text)) : cell;

export const heading = (title, lede) => h("header.heading", {}, h("h1", {}, title), lede && h("p", {}, lede));
export const empty = (title, ...advice) =>
  h(
    "div.state",
    {},
    h("h2", {}, title),
    advice.map((line) => line && h("p", {}, line)),
  );
export const notes = (list) =>
  list.length > 0 &&
  h(
    "ul.notes",
    {},
    list.map((note) => h("li", {}, sentence(note))),
  );
export const tally = (text) => h("p.tally", {}, text);

// Offers more rows of a list that was cut at n.
export function more(answer, n) {
  const button = h("button", { type: "button", onclick: () => change({ n: n * 3 }) }, "Show more");
  return answer.cut && h("p.pager", {}, button, answer.cut);
}

// Leads to the pages of a list before and after this one.
export function pager(size, total, noun) {
  const skip = getNumber("skip", 0);
  const step = (to, text) => h("a.button", { href: changedURL({ skip: to }) }, text);
  const [first, last, all] = [Math.min(skip + 1, total), Math.min(skip + size, total), total].map((n) =>
    n.toLocaleString("en"),
  );
  return (
    (skip > 0 || total > size) &&
    h(
      "nav.pager",
      { "aria-label": "Pages" },
      skip > 0 && step(Math.max(0, skip - size), "← Previous"),
      skip + size < total && step(skip + size, "Next →"),
      `${noun} ${first}–${last} of ${all}`,
    )
  );
}

// The foot of a view: how it was reckoned, its downloads, and its command.
// data and chart are the parameters of the table and of the chart, if it has them.
export function sources({ question, command, method, data, chart, label }) {
  const problem = h("p.problem", { role: "alert" });
  const link = (text, params, format) => {
    const href = apiURL(question, { ...params, ...settings(), format });
    return params && h("a.button", { href, download: true, onclick: (event) => download(event, problem) }, text);
  };
  const code = h("code", {}, command);
  return h(
    "footer.sources",
    {},
    method && h("p.method", {}, method),
    h(
      "div.downloads",
      {},
      h("span", {}, label ?? "Download"),
      link("CSV", data, "csv"),
      link("Excel", data, "xlsx"),
      link("Chart", chart, "svg"),
    ),
    problem,
    h(
      "div.command",
      {},
      code,
      h(
        "button",
        { type: "button", "aria-label": "Copy the command", onclick: (event) => copy(code, event.target) },
        "Copy",
      ),
    ),
  );
}

// Left to itself, a browser would hide the server's reason for refusing.
async function download(event, problem) {
  event.preventDefault();
  const link = event.currentTarget;
  if (link.classList.contains("working")) return;
  link.classList.add("working");
  fill(problem);
  try {
    const response = await request(link.href);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    fill(problem, sentence(error.message));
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
