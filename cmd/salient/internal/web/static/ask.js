// Puts questions to the server, under the page's settings.

import { apiURL, getJSON, request } from "./api.js";
import { settings } from "./state.js";

export function asker(signal) {
  const json = (name, params) => getJSON(name, { ...params, ...settings() }, signal);
  return {
    json,
    // Returns an answer whose rows are objects, keyed by column.
    async table(name, params) {
      const answer = await json(name, params);
      const rows = answer.rows.map((row) =>
        Object.fromEntries(answer.columns.map((column, i) => [column.name, row[i]])),
      );
      const isCut = (note) => note.startsWith("Showing ");
      const cut = answer.notes.find(isCut)?.replace(/; -n 0 .*/, ".");
      return { ...answer, rows, cut, notes: answer.notes.filter((note) => !isCut(note)) };
    },
    async chart(name, params) {
      const response = await request(apiURL(name, { ...params, ...settings(), format: "svg" }), signal);
      return new DOMParser().parseFromString(await response.text(), "image/svg+xml").documentElement;
    },
    command: async (name, params) => (await json(`command/${name}`, params)).command,
  };
}
