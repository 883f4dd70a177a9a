// The start screen. Files go through three stages: they are copied into a draft, their reading is
// chosen with a preview, and they are saved as a corpus. Until then, every corpus stays as it was.

import { latestOnly, request, write, writeHeaders } from "../api.js";
import { labelled, plainText } from "../controls.js";
import { byId, count, failure, fill, h, plural, sentence } from "../dom.js";
import { choiceControls, omissions, preview } from "./choices.js";
import { chosenFiles, droppedFiles, linesOf, sizeOf, upload } from "./files.js";
import { corpusURL, shelf } from "./shelf.js";

const stage = byId("stage");
const sampleName = "Sample";

let library; // the answer of /api/library
let draft; // { url, name, add, choices, files, bytes }, while there is one
let takeFiles; // what a drop does at this stage, if anything

const button = (text, onclick) => h("button", { type: "button", onclick }, text);
const problemOf = (error) => h("p.problem", { role: "alert" }, error && sentence(error.message));

function show(title, lede, content, onFiles) {
  takeFiles = onFiles;
  const heading = h("h1", { tabindex: "-1", dir: "auto" }, title);
  fill(stage, h("header.heading", {}, heading, lede && h("p", {}, lede)), content);
  stage.setAttribute("aria-busy", "false");
  heading.focus();
}

async function home(error) {
  discard();
  try {
    library = await (await request("/api/library")).json();
  } catch (failed) {
    fill(stage, failure(sentence(failed.message))).setAttribute("aria-busy", "false");
    return;
  }
  const actions = { add: askForMore, reread, deleted: home };
  const onFiles = (gather) => copy(gather, { add: false, choices: {} });
  const sample = h(
    "p.sample",
    {},
    button("Try the sample", openSample),
    "21 short, model-written lives of well-known people",
  );
  const where = h("p.hint", {}, "Nothing leaves this computer. Corpora are kept in ", h("code", {}, library.folder));
  const fresh = h("section", {}, h("h2.label", {}, "A new corpus"), dropZone(onFiles), sample);
  const title = library.corpora.length > 0 ? "Open a corpus, or start another" : "Start with your texts";
  const lede = "A corpus is a set of texts that you want to search and study together.";
  show(title, lede, [problemOf(error), shelf(library, actions), fresh, where], onFiles);
}

function pickers(onFiles, labels) {
  return labels.map((label, i) => {
    const onchange = () => {
      const files = chosenFiles(input);
      if (files.length > 0) onFiles(async () => files);
    };
    const input = h("input", { type: "file", multiple: true, webkitdirectory: i === 1, hidden: true, onchange });
    return [button(label, () => input.click()), input];
  });
}

function dropZone(onFiles) {
  return h(
    "div.drop",
    {},
    h("b", {}, "Drop files or folders here"),
    h("div.actions", {}, pickers(onFiles, ["Choose files", "Choose a folder"])),
    h("p.hint", {}, "Text, Word, PDF, web pages, spreadsheets, mail, e-books, subtitles and zip files"),
  );
}

function askForMore({ name, choices }) {
  const onFiles = (gather) => copy(gather, { add: true, name, choices });
  const lede = "A file with the same name and folder as one in the corpus takes its place. Marks follow their text.";
  show(
    `Add to ${name}`,
    lede,
    [
      dropZone(onFiles),
      h(
        "p",
        {},
        button("Cancel", () => home()),
      ),
    ],
    onFiles,
  );
}

async function begin(plan) {
  const { id } = await (await write("POST", "/api/drafts")).json();
  draft = { url: `/api/drafts/${id}`, files: 0, bytes: 0, ...plan };
}

function discard() {
  if (draft) fetch(draft.url, { method: "DELETE", headers: writeHeaders, keepalive: true }).catch(() => {});
  draft = null;
}

// Shows long work, with a button that stops it.
function working(title, lede) {
  const controller = new AbortController();
  const bar = h("progress", { "aria-label": title });
  const figure = h("span");
  show(
    title,
    lede,
    h(
      "div.work",
      {},
      bar,
      figure,
      button("Stop", () => controller.abort()),
    ),
  );
  const onProgress = (share) => {
    bar.value = share;
    fill(figure, `${Math.floor(100 * share)}%`);
  };
  return { signal: controller.signal, onProgress };
}

// Copies files into the draft, which is begun from plan if there is none.
async function copy(gather, plan) {
  const { signal, onProgress } = working("Copying your files", "They stay on this computer.");
  try {
    const files = await gather(signal);
    if (files.length === 0) throw new Error("there are no files in that folder");
    if (!draft) await begin({ name: nameFor(files), ...plan });
    draft.files += files.length;
    draft.bytes += sizeOf(files);
    if (draft.files > library.max_files || draft.bytes > library.max_bytes) {
      const most = `${count(library.max_files)} files and ${library.max_bytes / 1e9} GB`;
      throw new Error(`the page takes at most ${most} at a time; add the files in lots, or use salient index`);
    }
    await upload(`${draft.url}/files`, files, signal, onProgress);
    choose();
  } catch (error) {
    home(!signal.aborted && error);
  }
}

// Suggests the name of the one folder or file, with a number if a corpus has it already.
function nameFor(files) {
  const tops = new Set(files.map(({ path }) => path.split("/")[0]));
  const only = tops.size === 1 ? [...tops][0].replace(/(\.\w{1,7})+$/, "") : "";
  const base = [...only.replace(/[^\p{L}\p{M}\p{N}-]+/gu, " ")].slice(0, 45).join("").trim() || "My texts";
  let name = base;
  for (let n = 2; findSaved(name); n++) name = `${base} ${n}`;
  return name;
}

const findSaved = (name) => library.corpora.find((saved) => saved.name.toLowerCase() === name.toLowerCase());

function reread({ name, choices }) {
  discard();
  begin({ add: true, name, choices }).then(() => choose(), home);
}

const planOf = ({ name, add, sample, choices }) => ({ name, add, sample, choices });

function choose(error, report) {
  const choices = choiceControls(library.languages, draft.choices);
  const name = h("input", { id: "name", value: draft.name, required: true, maxlength: 50, dir: "auto", ...plainText });
  const previewed = h("div", { id: "preview" });
  const load = latestOnly(
    previewed,
    (answer) => {
      choices.offerColumns(answer);
      fill(previewed, preview(answer));
    },
    (failed) => fill(previewed, problemOf(failed)),
  );
  const remember = () => Object.assign(draft, { name: name.value, choices: choices.values() });
  const look = () => {
    const plan = planOf(remember());
    load(async (signal) => (await write("POST", `${draft.url}/preview`, plan, signal)).json());
  };
  let timer;
  const oninput = (event) => {
    remember();
    clearTimeout(timer);
    if (event.target !== name)
      timer = setTimeout(() => form.isConnected && look(), event.target.type === "text" ? 350 : 0);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    remember();
    save();
  };
  const onFiles = draft.files > 0 && ((gather) => copy(gather));
  const form = h(
    "form.choices",
    { oninput, onsubmit },
    !draft.add && labelled("Name", name),
    h(
      "div.actions",
      {},
      h("button.primary", {}, "Save and open"),
      button("Cancel", () => home()),
    ),
    h("hr"),
    choices.controls,
    onFiles && h("div.actions", {}, pickers(onFiles, ["More files", "Another folder"])),
  );
  const sides = h("div.choosing", {}, form, h("section", {}, h("h2.label", {}, "Preview"), previewed));
  const subject = draft.files > 0 ? `your ${plural(draft.files, "file")}` : draft.name;
  const lede = "The usual choices suit most texts. The preview shows what each one does.";
  show(
    `How to read ${subject}`,
    lede,
    [problemOf(error), report && omissions({ ...report, skipped: [], notes: [] }), sides],
    onFiles,
  );
  look();
}

async function save() {
  const { signal, onProgress } = working(`Reading ${draft.name}`, "If you stop, nothing is changed.");
  let outcome = { error: "salient stopped before it had finished; start it again" };
  try {
    for await (const line of linesOf(await write("POST", `${draft.url}/save`, planOf(draft), signal))) {
      if (line.report) outcome = line;
      else onProgress(Math.min(line.done / (line.total || 1), 1));
    }
    if (outcome.error) throw new Error(outcome.error);
  } catch (error) {
    if (draft.sample) home(!signal.aborted && error);
    else choose(!signal.aborted && error, outcome.report);
    return;
  }
  const saved = { name: outcome.name, choices: draft.choices, sample: draft.sample };
  draft = null;
  finish(saved, outcome.report);
}

// Opens the corpus, unless there is something to tell first.
function finish(saved, report) {
  if (saved.sample || report.failures + report.skipped.length + report.notes.length === 0) {
    location.assign(corpusURL(saved.name));
    return;
  }
  const open = h(
    "button.primary",
    { type: "button", onclick: () => location.assign(corpusURL(saved.name)) },
    "Open it",
  );
  const actions = h(
    "div.actions",
    {},
    open,
    button("Read differently", () => reread(saved)),
  );
  show(`${saved.name} is saved`, `It has ${plural(report.documents, "document")}.`, [omissions(report), actions]);
}

function openSample() {
  if (findSaved(sampleName)) location.assign(corpusURL(sampleName));
  else begin({ name: sampleName, sample: true, choices: {} }).then(save, home);
}

// Left to itself, a browser would leave the page to show a dropped file.
addEventListener("dragover", (event) => {
  event.preventDefault();
  event.dataTransfer.dropEffect = takeFiles ? "copy" : "none";
  stage.classList.toggle("dragging", Boolean(takeFiles));
});
addEventListener("dragleave", () => stage.classList.remove("dragging"));
addEventListener("drop", (event) => {
  event.preventDefault();
  stage.classList.remove("dragging");
  if (takeFiles && event.dataTransfer.types.includes("Files")) takeFiles(droppedFiles(event.dataTransfer));
});

addEventListener("pagehide", discard);
addEventListener("pageshow", () => home()); // Back may bring the page as it was left
