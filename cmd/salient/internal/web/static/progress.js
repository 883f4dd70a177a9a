// Tells how far long work has come.

import { getJSON } from "./api.js";
import { fill, h, sentence } from "./dom.js";

const pause = 700; // milliseconds between one look and the next

// Calls work with a name for its job. While that lasts, the elements .progress say what the server is doing.
export async function withProgress(work) {
  const job = Math.random().toString(36).slice(2);
  let running = true;
  let shown = false;
  const timer = setInterval(async () => {
    const { label, done, total } = await getJSON("progress", { job }).catch(() => ({}));
    if (!running || !label) return;
    shown = true;
    say(() => [
      sentence(label).slice(0, -1),
      " ",
      h("progress", { value: done, max: total || 1, "aria-label": label }),
    ]);
  }, pause);
  try {
    return await work(job);
  } finally {
    running = false;
    clearInterval(timer);
    if (shown) say(() => "Working…");
  }
}

function say(content) {
  for (const place of document.querySelectorAll(".progress")) fill(place, content());
}
