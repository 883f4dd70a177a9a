// The reader's marks: passages and documents, with their tags and notes.

import { cite } from "../cite.js";
import { condition, meeting, shortName, toAddress } from "../documents.js";
import { count, h, plural } from "../dom.js";
import { foot } from "../foot.js";
import { listURL, passageURL } from "../links.js";
import { tagsOf } from "../marks/editor.js";
import { editButton, noteOf, tagLinks, ungrouped } from "../marks/list.js";
import { notes } from "../messages.js";
import { empty, heading, pager, skipped, tally } from "../parts.js";
import { changedURL, filterNames, get, has, pick, viewURL } from "../state.js";

const pageMarks = 50;

export const marks = {
  name: "marks",
  title: "Marks",

  controls: () => heading("Marks", "The passages and documents that have been given a tag or a note."),

  async results(ask, corpus) {
    if (!corpus.marks) return withNoIndex(corpus);
    const params = { ...(corpus.group_by ? ungrouped : { ...ungrouped, ungrouped: "" }), ...pick("tag") };
    const [all, answer] = await Promise.all([ask.table("marks", { ...params, tag: "" }), ask.table("marks", params)]);
    if (!all.rows.length && !filterNames.some(has)) return howToMark(corpus);
    const { rows } = answer;
    const entries = rows.slice(skipped(), skipped() + pageMarks).map((mark) => entry(mark, corpus));
    return [
      h("nav.tags", { "aria-label": "Tags" }, tagChoices(all.rows)),
      tally(plural(rows.length, "mark"), rows.some((mark) => mark.tag && !mark.state) && waysOn(get("tag"))),
      notes(answer.notes.filter((note) => !note.includes("has no effect"))),
      h("ol.marks.hits", {}, entries),
      pager(pageMarks, rows.length, "Marks"),
      rows.length > 0 && foot("marks", answer, { label: `Save ${plural(rows.length, "mark")}`, table: params }),
    ];
  },
};

function tagChoices(rows) {
  const counts = new Map();
  for (const tag of rows.flatMap(tagsOf)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  const choice = (tag, label, n) => {
    const attributes = { href: changedURL({ tag, skip: "" }), "aria-current": get("tag") === tag && "true" };
    return h("a.tag", attributes, h("bdi", {}, label), " ", h("small", {}, count(n)));
  };
  const tags = [...counts.keys()].sort((a, b) => a.localeCompare(b));
  return [choice("", "All", rows.length), tags.map((tag) => choice(tag, tag, counts.get(tag)))];
}

// A tag is a field, so every other view can use it.
function waysOn(tag) {
  if (!tag) return [" · ", h("a", { href: viewURL("terms", { "group-by": "tag" }) }, "Top terms of each tag")];
  const tagged = meeting(condition("tag", "=", tag));
  return [
    [" · ", h("a", { href: listURL(tagged) }, "Their documents")],
    [" · ", h("a", { href: viewURL("compare", toAddress(tagged)) }, "Compare those with the rest")],
  ];
}

function entry(mark, corpus) {
  const lost = mark.state === "lost";
  const grouped = get("group-by") || corpus.group_by;
  const href = passageURL({ ...mark, source: grouped ? mark.doc : undefined });
  const words = (mark.passage || mark.opening).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const search = viewURL("search", { q: words.slice(0, 30).join(" ").toLowerCase() });
  return h(
    lost ? "li.lost" : "li",
    {},
    h("h2", { dir: "auto" }, lost ? shortName(mark.doc) : h("a", { href }, shortName(mark.doc))),
    mark.passage && h("blockquote", { dir: "auto" }, mark.passage),
    mark.opening && h("p.snippet.quiet", { dir: "auto" }, `${mark.opening}…`),
    noteOf(mark),
    h(
      "div.facts",
      {},
      lost && h("b", {}, "Lost: this text is no longer in the corpus"),
      tagLinks(mark),
      !mark.passage && h("span", {}, "The whole document"),
      cite(mark, corpus) ?? (mark.line > 1 && h("span", {}, `line ${mark.line}`)),
      lost && words.length > 0 && h("a", { href: search }, "Search for its words"),
      editButton(corpus, mark),
    ),
  );
}

function howToMark(corpus) {
  if (!corpus.owner) return empty("There are no marks");
  return empty(
    "Nothing is marked yet",
    ["Open ", h("a", { href: viewURL("documents") }, "a document"), ", select some words, and press “Tag or note”."],
    "With nothing selected, it marks the whole document. Any view can then filter, group or compare by tag.",
  );
}

function withNoIndex(corpus) {
  const advice = corpus.library
    ? ["Marks are kept with a saved corpus. ", h("a", { href: "/start" }, "Save one"), " first."]
    : "Marks are kept beside an index, and these texts were read without one. Make one with salient index.";
  return empty("These texts cannot be marked", advice);
}
