// What the views of one word or phrase have in common.

import { checkbox, queryBox, toolbar } from "../controls.js";
import { h } from "../dom.js";
import { notes } from "../messages.js";
import { empty } from "../parts.js";
import { get, pick } from "../state.js";

// Makes a view that has a box for the word. Its results are also given the word, as parameters.
export function wordView({ purpose, controls, results, ...view }) {
  return {
    ...view,
    takesQuery: true,
    controls: (corpus) => [
      h("h1.unseen", {}, view.title),
      queryBox("A word or a phrase"),
      toolbar(controls?.(corpus), checkbox("all-forms", "All its forms")),
    ],
    results(ask, corpus) {
      if (!get("q").trim()) return empty("Type a word or a phrase", purpose);
      return results(ask, corpus, pick("q", "all-forms"));
    },
  };
}

export const absent = (answer) => [empty(`“${get("q")}” was not found`), notes(answer.notes)];
