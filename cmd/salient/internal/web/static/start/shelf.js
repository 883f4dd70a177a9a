// The saved corpora.

import { encode, write } from "../api.js";
import { openDialog } from "../dialog.js";
import { h, plural, sentence } from "../dom.js";

export const corpusURL = (name) => `/?${encode({ corpus: name })}`;

// actions has what the buttons do: add(saved), reread(saved) and deleted().
export function shelf({ corpora, has_index }, actions) {
  const here = h(
    "li",
    {},
    h("h3", {}, h("a", { href: "/" }, "salient.db")),
    h("p.facts", {}, "The index in the folder where salient was started"),
  );
  return (
    (corpora.length > 0 || has_index) &&
    h(
      "section",
      {},
      h("h2.label", {}, "Your corpora"),
      h(
        "ul.shelf",
        {},
        has_index && here,
        corpora.map((saved) => card(saved, actions)),
      ),
    )
  );
}

function card(saved, actions) {
  const { name, problem } = saved;
  const button = (text, onclick) =>
    h("button.link", { type: "button", "aria-label": `${text}: ${name}`, onclick }, text);
  const changed = new Date(saved.changed).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const facts = `${plural(saved.documents, "document")} · ${plural(saved.words, "word")} · ${changed}`;
  return h(
    "li",
    {},
    h("h3", { dir: "auto" }, h("a", { href: corpusURL(name) }, name)),
    problem ? h("p.problem", {}, sentence(problem)) : h("p.facts", {}, facts),
    h(
      "p.facts",
      {},
      !problem && button("Add files", () => actions.add(saved)),
      !problem && saved.has_files && button("Read differently", () => actions.reread(saved)),
      button("Delete", () => confirmDeletion(saved, actions.deleted)),
    ),
  );
}

function confirmDeletion({ name, marked }, deleted) {
  const marks = h("a", { href: `${corpusURL(name)}&view=marks` }, "Save them first");
  const run = async () => {
    await write("DELETE", `/api/library/${encodeURIComponent(name)}`);
    deleted();
  };
  openDialog(
    `Delete ${name}?`,
    [
      h(
        "p",
        {},
        "This deletes the corpus and its copies of your files, and cannot be undone. Your own files stay where they are.",
      ),
      marked && h("p", {}, h("b", {}, "Its tags and notes are deleted too. "), marks, " if you want to keep them."),
    ],
    [{ label: "Delete", harms: true, run }],
  );
}
