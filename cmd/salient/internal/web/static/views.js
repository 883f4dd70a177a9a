// Every view, under the question that a reader would bring to it. To add one, write its file and list it here.
//
// A view has:
//   name      for the address, as in ?view=kwic
//   title     for its tab; a view that is unlisted has no tab of its own
//   controls  (corpus) => elements, which stay while the view does; optional
//   redrawOn  the parameters that its controls depend on; optional
//   results   async (ask, corpus) => elements, which are drawn again on every change
//
// corpus is the answer of /api/corpus, for the documents that the filters keep.

import { about } from "./views/about.js";
import { cloud } from "./views/cloud.js";
import { collocates } from "./views/collocates.js";
import { compare } from "./views/compare.js";
import { dispersion } from "./views/dispersion.js";
import { documentView } from "./views/document.js";
import { documents } from "./views/documents.js";
import { duplicates } from "./views/duplicates.js";
import { heatMap } from "./views/heatmap.js";
import { kwic } from "./views/kwic.js";
import { marks } from "./views/marks.js";
import { overview } from "./views/overview.js";
import { reuse } from "./views/reuse.js";
import { search } from "./views/search.js";
import { style } from "./views/style.js";
import { matches } from "./views/tally.js";
import { terms } from "./views/terms.js";
import { topics } from "./views/topics.js";
import { trend } from "./views/trend.js";
import { vocab } from "./views/vocab.js";

// keeps lists the parameters that go along between a section's views.
export const sections = [
  { title: "Corpus", question: "What is here?", views: [overview, documents, vocab, about, documentView] },
  { title: "Search", question: "Which texts speak of it?", views: [search] },
  {
    title: "Words",
    question: "How is a word used?",
    views: [kwic, matches, collocates, trend, dispersion],
    keeps: ["q", "all-forms"],
  },
  { title: "Themes", question: "What are they about?", views: [topics, terms, cloud] },
  { title: "Compare", question: "How do they differ?", views: [compare] },
  { title: "Likeness", question: "Which are alike?", views: [heatMap, style, reuse, duplicates] },
  { title: "Marks", question: "What have I kept?", views: [marks] },
];
