// Starts the playground, and keeps its fields, its URL and its panels in step.

import { getJSON, latestOnly } from "../api.js";
import { segments, showState } from "../controls.js";
import { byId, failure, fill, h, isTyping, sentence, count } from "../dom.js";
import { change, changedURL, get, go, has, watch } from "../state.js";
import { examples } from "./examples.js";
import { cosines, termTable, words } from "./panels.js";

const fields = [...document.querySelectorAll("textarea, input")];
const region = byId("lesson");
const mostCharacters = 2000;
const smallestPresented = 20; // pixels
const weighted = () => get("mode") === "tfidf";

// The example that fills what the URL does not give. Texts of one's own need none.
function exampleName() {
  if (examples.has(get("example"))) return get("example");
  return ["d1", "d2", "d3"].some(has) ? "" : "fox";
}

const inputs = () =>
  Object.fromEntries(
    fields.map(({ name }) => [name, has(name) ? get(name) : (examples.get(exampleName())?.[name] ?? "")]),
  );

const load = latestOnly(
  region,
  (lesson) => {
    const scrolled = region.querySelector(".scroll")?.scrollLeft ?? 0;
    fill(region, words(lesson), termTable(lesson, weighted()), cosines(lesson));
    region.querySelector(".scroll")?.scrollTo(scrolled, 0);
    fit();
    fill(byId("status"), region.querySelector("#cosines .remark").textContent);
  },
  (error) => fill(region, failure(sentence(error.message))),
);

function update(how) {
  const texts = inputs();
  if (how !== "edit") for (const field of fields) field.value = texts[field.name];
  showState(byId("mode"), how);
  for (const link of byId("examples").querySelectorAll("a")) {
    link.href = changedURL({ example: link.dataset.name, d1: "", d2: "", d3: "", stop: "" });
    link.setAttribute("aria-current", link.dataset.name === exampleName());
  }
  document.documentElement.classList.toggle("presenting", has("present"));
  byId("present-button").setAttribute("aria-pressed", has("present"));
  load((signal) => getJSON("playground", { ...texts, mode: weighted() && "tfidf" }, signal));
}

// Fits the lesson to the screen: presenting takes the largest type that shows it all,
// and a table that is too wide says that it scrolls.
function fit() {
  const page = document.documentElement;
  page.style.fontSize = "";
  const isTooTall = () => page.scrollHeight > innerHeight;
  const isTooWide = () => region.querySelector(".scroll")?.scrollWidth > region.querySelector(".scroll")?.clientWidth;
  if (has("present")) {
    let size = Number.parseFloat(getComputedStyle(page).fontSize);
    while (size > smallestPresented && (isTooTall() || isTooWide())) {
      size -= 1;
      page.style.fontSize = `${size}px`;
    }
  }
  region.querySelector(".sideways")?.toggleAttribute("hidden", !isTooWide());
}

// Says which field is too long, if one is. Its text stays as it was typed.
function overLimit() {
  const lengthOf = (field) => [...field.value].length;
  const field = fields.find((field) => lengthOf(field) > mostCharacters);
  if (!field) return null;
  const name = field.name === "stop" ? "the list of stop words" : field.name.toUpperCase();
  const limit = count(mostCharacters);
  return new Error(`${name} has ${count(lengthOf(field))} characters, and the playground takes ${limit}; shorten it`);
}

function toggleDialog(id) {
  const wasOpen = byId(id).open;
  document.querySelector("dialog[open]")?.close();
  if (!wasOpen) byId(id).showModal();
}

const actions = new Map([
  [" ", () => change({ mode: weighted() ? "" : "tfidf" })],
  ["p", () => change({ present: !has("present") })],
  ["g", () => toggleDialog("guide")],
  ["?", () => toggleDialog("help")],
]);

for (const [id, key] of [
  ["present", "p"],
  ["guide", "g"],
  ["help", "?"],
]) {
  byId(`${id}-button`).addEventListener("click", (event) => {
    if (event.detail) event.target.blur(); // after a mouse click, Space should not press it again
    actions.get(key)();
  });
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && fields.includes(event.target)) event.target.blur();
  const action = actions.get(event.key.toLowerCase());
  if (!action || isTyping(event) || (event.key === " " && event.target.closest("button, dialog"))) return;
  event.preventDefault();
  action();
});

addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href");
  if (!href?.startsWith("/playground") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  document.querySelector("dialog[open]")?.close();
  const presenting = has("present") && !href.includes("present=");
  go(presenting ? `${href}&present=true` : href, "link");
});

for (const field of fields) {
  let timer; // Safari allows only so many changes of address in a row
  const send = () => {
    const error = overLimit();
    if (error) return load(() => Promise.reject(error));
    const typed = Object.fromEntries(fields.map(({ name, value }) => [name, [value]]));
    change({ example: "", ...typed }, field.name);
  };
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(send, 60);
  });
}

fill(
  byId("mode"),
  segments("mode", "Weights", [
    ["", "Counts"],
    ["tfidf", "TF-IDF"],
  ]),
);
fill(
  byId("examples"),
  "Examples",
  [...examples].map(([name, { label }]) => h("a", { "data-name": name }, label)),
);
addEventListener("resize", fit);
watch(update);
update("link");
