// The box in which a mark is made, changed or removed.

import { apiURL, write } from "../api.js";
import { labelled, options, plainText } from "../controls.js";
import { openDialog } from "../dialog.js";
import { h } from "../dom.js";
import { redraw } from "../explorer.js";

export const tagsOf = (mark) => (mark.tag ? mark.tag.split("; ") : []);

// Even a change that is refused may show that the marks on the page are out of date.
const send = (method, body) => write(method, apiURL("marks", {}), body).finally(redraw);

let lastTag = ""; // a reader often gives one tag to several passages in a row

function commentFields(corpus, { tag, note }) {
  const known = corpus.fields.find((field) => field.name === "tag")?.values ?? [];
  const suggestions = new Set([lastTag, ...known].flatMap((value) => tagsOf({ tag: value })));
  const tagBox = h("input", { id: "mark-tag", value: tag, list: "known-tags", dir: "auto", ...plainText });
  const onkeydown = (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && tagBox.form.requestSubmit();
  const noteBox = h("textarea", { id: "mark-note", rows: 4, dir: "auto", onkeydown }, note);
  tagBox.autofocus = true;
  tagBox.addEventListener("focus", () => tagBox.select());
  return {
    controls: [
      labelled(
        "Tag, or several with ; between them",
        tagBox,
        h("datalist", { id: "known-tags" }, options([...suggestions])),
      ),
      labelled("Note", noteBox),
    ],
    values: () => ({ tag: tagBox.value, note: noteBox.value }),
  };
}

// chosen has the passage to start from, which may be empty, and its offset. shown is some of the document's text.
export function newMark(corpus, doc, chosen, shown) {
  const passage = h("textarea.quoted", { id: "mark-passage", rows: 3, dir: "auto" }, chosen.passage);
  const passageField = labelled("Its words, as they are in the text", passage);
  const radio = (label, checked) => {
    const input = h("input", { type: "radio", name: "extent", checked, onchange: adapt });
    return [input, h("label", {}, input, h("span", {}, label))];
  };
  const [whole, wholeLabel] = radio("The whole document", !chosen.passage);
  const [, passageLabel] = radio("A passage", Boolean(chosen.passage));
  function adapt() {
    passageField.hidden = whole.checked;
  }
  adapt();
  const comment = commentFields(corpus, { tag: lastTag, note: "" });
  const extent = h("div.segments", { role: "radiogroup", "aria-label": "What to mark" }, passageLabel, wholeLabel);
  const run = async () => {
    const target = { doc, whole: whole.checked, passage: whole.checked ? shown : passage.value, offset: chosen.offset };
    await send("POST", { ...target, ...comment.values() });
    lastTag = comment.values().tag;
    getSelection().removeAllRanges();
  };
  openDialog("New mark", [h("div", {}, extent), passageField, comment.controls], [{ label: "Save", run }]);
}

// mark is a row of the question marks.
export function editMark(corpus, mark) {
  const comment = commentFields(corpus, mark);
  openDialog(
    mark.passage ? "A marked passage" : "A marked document",
    [mark.passage && h("blockquote.quoted", { dir: "auto", tabindex: "0" }, mark.passage), comment.controls].filter(
      Boolean,
    ),
    [
      { label: "Save", run: () => send("PUT", { key: mark.key, ...comment.values() }) },
      { label: "Remove the mark", harms: true, run: () => send("DELETE", { key: mark.key }) },
    ],
  );
}
