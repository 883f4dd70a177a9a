// Starts the explorer, and draws the view that the address names.

import { latestOnly } from "./api.js";
import { asker, forgetAnswers } from "./ask.js";
import { showState } from "./controls.js";
import { byId, corpusName, failure, fill, h, isTyping, plural } from "./dom.js";
import { message } from "./messages.js";
import { empty } from "./parts.js";
import { findPlace, keepingFocus, returnTo } from "./place.js";
import { appliedSettings, settingsPanel } from "./settings.js";
import {
  filterNames,
  get,
  getAll,
  go,
  has,
  keepPlace,
  pick,
  settingNames,
  slide,
  viewURL,
  watch,
  without,
} from "./state.js";
import { sections } from "./views.js";

const controls = byId("controls");
const results = byId("results");
const panel = byId("settings");
const panelButton = byId("settings-button");

let whole; // the description of the corpus, under no settings
let shown; // the view whose controls are drawn
let controlsKey; // what they were drawn for
let away = false; // the reader has been elsewhere, so the index may have been updated

const button = (text, onclick) => h("button", { type: "button", onclick }, text);
const refill = (region, content) => keepingFocus(region, results, () => fill(region, content));

const load = latestOnly(results, show, (error) => {
  const back = history.length > 1 && button("Go back", () => history.back());
  show({ content: failure(message(error.message), h("p.pager", {}, button("Try again", refresh), back)) });
});

// Draws the view again, from a corpus that may have changed.
export function refresh() {
  away = true;
  update("link");
}

// Draws the view again after a change that the page made, and keeps the reader's place.
export function redraw() {
  whole = null;
  update("edit");
}

function update(how) {
  load(async (signal) => {
    const ask = asker(signal);
    if (!whole || (away && how !== "edit")) await describe(ask);
    // A filter that is wrong must not take away the means to undo it.
    const corpus = await ask
      .json("corpus", { ...without(...settingNames), ...pick(...filterNames) })
      .catch(() => whole);
    signal.throwIfAborted();
    const view = currentView();
    drawFrame(view, corpus, how);
    return { how, content: await view.results(ask, corpus) };
  });
}

function currentView() {
  const views = sections.flatMap((section) => section.views);
  const name = get("view") || (has("q") ? "search" : "");
  return views.find((view) => view.name === name) ?? views[0];
}

async function describe(ask) {
  forgetAnswers();
  const before = JSON.stringify(whole);
  whole = await ask.json("corpus", without(...settingNames));
  away = false;
  if (JSON.stringify(whole) === before) return;
  controlsKey = null;
  fill(byId("corpus"), `${corpusName(whole)} · ${plural(whole.documents, whole.group_by ? "group" : "document")}`);
  byId("library").hidden = !whole.library;
  fill(panel, settingsPanel(whole));
}

function drawFrame(view, corpus, how) {
  drawTabs(view);
  refill(byId("applied"), appliedSettings(whole));
  const key = JSON.stringify([view.name, ...[...filterNames, ...(view.redrawOn ?? [])].map(getAll)]);
  if (key !== controlsKey) {
    controlsKey = key;
    refill(controls, view.controls?.(corpus));
    showState(controls, "link");
  }
  if (view !== shown) {
    shown = view;
    fill(results);
    const unfocused = document.activeElement === document.body;
    const roomy = innerWidth > 640; // on a phone, the keyboard would cover the view
    if (!get("q") && unfocused && roomy && how !== "history") controls.querySelector(".query")?.focus();
  }
  showState(controls, how);
  showState(panel, how);
  document.title = [get("doc") || get("q"), view.title, "Salient"].filter(Boolean).join(" · ");
}

function drawTabs(view) {
  const current = sections.find((section) => section.views.includes(view));
  const sectionTab = (section) => {
    const [first] = section.views;
    const href = viewURL(first.name, first.takesQuery ? { q: get("q") || get("phrase") } : {});
    const question = h("small", {}, section.question);
    return h("a", { href, "aria-current": section === current && "true" }, h("span", {}, section.title), " ", question);
  };
  const viewTab = (other) => {
    const href = viewURL(other.name, pick(...(current.keeps ?? [])));
    return h("a", { href, "aria-current": other === view && "page" }, other.title);
  };
  const listed = current.views.filter((other) => !other.unlisted);
  refill(byId("sections"), sections.map(sectionTab));
  refill(byId("views"), listed.length > 1 && !view.unlisted && listed.map(viewTab));
}

function show({ how, content }) {
  refill(results, content);
  fill(byId("status"), results.querySelector(".tally, .state h2, h1")?.textContent);
  const here = results.querySelector(".here");
  if (how === "history" && history.state) {
    const place = history.state;
    returnTo(place, results);
    if (results.querySelector(".later")) setTimeout(() => returnTo(place, results)); // remembered answers are in by then
  } else if (how !== "edit" && here) {
    here.scrollIntoView({ block: here.offsetHeight > innerHeight / 2 ? "start" : "center" });
  } else if (how === "link") {
    scrollTo(0, 0);
  }
  if (how === "link" && document.activeElement === document.body) (here ?? results).focus({ preventScroll: true });
}

function openPanel(open) {
  panel.hidden = !open;
  panelButton.setAttribute("aria-expanded", open);
  (open ? panel.querySelector("select") : panelButton)?.focus();
}

panelButton.addEventListener("click", () => openPanel(panel.hidden));

byId("stop").addEventListener("click", () => {
  load(() => ({ content: empty("Stopped", button("Try again", refresh)) }));
  results.focus();
});

addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const href = link?.getAttribute("href") ?? "";
  const elsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (href === "#results") {
    event.preventDefault();
    results.focus();
  } else if (/^\/(\?|$)/.test(href) && !elsewhere) {
    event.preventDefault();
    if (link.hasAttribute("data-slide")) slide(href);
    else go(href, "link");
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && panel.contains(event.target)) openPanel(false);
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  const box = controls.querySelector(".query");
  if (box) {
    box.focus();
    box.select();
  } else {
    document.activeElement.blur();
    go(viewURL("search"), "link");
  }
});

addEventListener("blur", () => {
  away = true;
});

// The place is kept as the reader scrolls, since a reload or Forward gives no warning.
let scrolling;
addEventListener("scroll", () => {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepPlace, 200);
});

document.querySelector(".wordmark").href = viewURL("", without(...settingNames));
byId("library").hidden = !has("corpus"); // the way back, even if that corpus is gone
history.scrollRestoration = "manual"; // the results come too late for the browser's own
watch(update, () => results.getAttribute("aria-busy") === "false" && findPlace(results));
update(history.state ? "history" : "link");
