// Puts questions to the server, under the page's settings.

import { apiURL, request } from "./api.js";
import { withProgress } from "./progress.js";
import { settings } from "./state.js";

// The last few answers, by URL. Going back, or reading on in a document, then repeats no work.
const recent = new Map();
const mostKept = 24;

// Call this when the corpus may have changed.
export const forgetAnswers = () => recent.clear();

async function fetchText(url, signal) {
  const fetchAs = async (job) => (await request(`${url}&job=${job}`, signal)).text();
  const text = recent.get(url) ?? (await withProgress(fetchAs));
  recent.delete(url);
  recent.set(url, text);
  if (recent.size > mostKept) recent.delete(recent.keys().next().value);
  return text;
}

// A question's own parameters override the settings.
export const questionURL = (name, params) => apiURL(name, { ...settings(), ...params });

// On a narrow screen a chart is drawn narrower, as shrinking it would shrink its labels. Its own margins may overhang.
const chartWidth = () => Math.max(340, document.querySelector("main").clientWidth + 32);

export function asker(signal) {
  const json = async (name, params) => JSON.parse(await fetchText(questionURL(name, params), signal));
  return {
    json,
    table: async (name, params) => ({ ...tableOf(await json(name, params)), params }),
    command: async (name, params) => (await json(`command/${name}`, params)).command,
    async chart(name, params) {
      const url = questionURL(name, { ...params, format: "svg", "chart-width": chartWidth() });
      return new DOMParser().parseFromString(await fetchText(url, signal), "image/svg+xml").documentElement;
    },
  };
}

// Returns an answer whose rows are objects, keyed by column. If its list was cut, total is the length of the whole.
function tableOf(answer) {
  const rows = answer.rows.map((row) => Object.fromEntries(answer.columns.map((column, i) => [column.name, row[i]])));
  const isCut = (note) => note.startsWith("Showing ");
  const whole = answer.notes.find(isCut)?.match(/ of ([\d,]+)/)?.[1];
  return {
    ...answer,
    rows,
    total: whole && Number(whole.replaceAll(",", "")),
    notes: answer.notes.filter((note) => !isCut(note)),
  };
}
