// Starts the explorer, and draws the view that the URL names.

import { getJSON, latestOnly } from "./api.js";
import { asker } from "./ask.js";
import { showState } from "./controls.js";
import { byId, failure, fill, h, isTyping, plural } from "./dom.js";
import { appliedSettings, settingsPanel } from "./settings.js";
import { get, go, pick, viewURL, watch } from "./state.js";
import { about } from "./views/about.js";
import { compare } from "./views/compare.js";
import { documentView } from "./views/document.js";
import { duplicates } from "./views/duplicates.js";
import { heatMap } from "./views/heatmap.js";
import { search } from "./views/search.js";
import { cloud, terms } from "./views/terms.js";
import { vocab } from "./views/vocab.js";
import { collocates, kwic, trend } from "./views/word.js";

// A view has controls(corpus), which stay while it does, and results(ask, corpus),
// which are drawn again on every change. It has a tab, or is under another's.
const views = new Map(
  Object.entries({
    search,
    kwic,
    collocates,
    trend,
    terms,
    cloud,
    vocab,
    heatmap: heatMap,
    compare,
    duplicates,
    about,
    document: documentView,
  }),
);

const [controls, results, panel, panelButton] = ["controls", "results", "settings", "settings-button"].map(byId);
let corpus;
let shown;
let away = false; // since the corpus was described, so the index may have been updated

const load = latestOnly(results, show, (error) => {
  const again = h("button", { type: "button", onclick: () => update("link") }, "Try again");
  show({
    content: failure(
      error,
      h(
        "p.pager",
        {},
        again,
        history.length > 1 && h("button", { type: "button", onclick: () => history.back() }, "Go back"),
      ),
    ),
  });
});

function update(how) {
  load(async (signal) => {
    if (!corpus || (away && how === "link")) describe(await getJSON("corpus", {}, signal));
    const name = views.has(get("view")) ? get("view") : "search";
    const view = views.get(name);
    drawFrame(name, view, how);
    return { how, content: await view.results(asker(signal), corpus) };
  });
}

function describe(description) {
  corpus = description;
  away = false;
  const name = corpus.sample
    ? "The built-in sample"
    : corpus.sources.slice(0, 3).join(", ") + (corpus.sources.length > 3 ? ", …" : "");
  fill(byId("corpus"), `${name} · ${plural(corpus.documents, corpus.group_by ? "group" : "document")}`);
  fill(panel, settingsPanel(corpus));
}

function drawFrame(name, view, how) {
  const tab = ([id, other]) => {
    const href = viewURL(id, id === "search" || id === "kwic" ? pick("q") : {});
    return other.tab && h("a", { href, "aria-current": id === (view.under ?? name) && "page" }, other.tab);
  };
  keepingFocus(byId("views"), [...views].map(tab));
  keepingFocus(byId("applied"), appliedSettings(corpus));
  if (view !== shown) {
    shown = view;
    keepingFocus(controls, view.controls?.(corpus));
    fill(results);
    byId("views").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });
    if (!get("q") && document.activeElement === document.body) controls.querySelector(".query")?.focus();
  }
  showState(controls, how);
  showState(panel, how);
  document.title = [get("q") || get("doc"), view.tab ?? view.title, "Salient"].filter(Boolean).join(" · ");
}

// Refills a region. Focus that was in it goes to the like element, or else to the results.
function keepingFocus(region, content) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  fill(region, content);
  if (!focused || focused.isConnected) return;
  const like = [...region.querySelectorAll(focused.tagName)].filter(
    (other) => other.textContent === focused.textContent,
  );
  (like.length === 1 ? like[0] : results).focus({ preventScroll: true });
}

function show({ how, content }) {
  keepingFocus(results, content);
  fill(byId("status"), results.querySelector(".tally, .state h2, h1")?.textContent);
  const here = results.querySelector(".here");
  if (how === "history" && history.state) scrollTo(0, history.state.scroll);
  else if (how !== "edit" && here) here.scrollIntoView({ block: "center" });
  else if (how === "link") scrollTo(0, 0);
}

function openPanel(open) {
  panel.hidden = !open;
  panelButton.setAttribute("aria-expanded", open);
  (open ? panel.querySelector("select") : panelButton)?.focus();
}

panelButton.addEventListener("click", () => openPanel(panel.hidden));

addEventListener("click", (event) => {
  const href = event.target.closest("a")?.getAttribute("href") ?? "";
  if (href === "#results") {
    event.preventDefault();
    results.focus();
  } else if (/^\/(\?|$)/.test(href) && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    go(href, "link");
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && panel.contains(event.target)) openPanel(false);
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  if (!controls.querySelector(".query")) go(viewURL("search"), "link");
  controls.querySelector(".query")?.focus();
  controls.querySelector(".query")?.select();
});

addEventListener("blur", () => {
  away = true;
});

history.scrollRestoration = "manual"; // the results come too late for the browser's own
watch(update);
update("link");
