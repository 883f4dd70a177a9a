// A form in a box above the page.

import { fill, h, sentence } from "./dom.js";

// Each action has a label, and a function that may fail. The first is the one that Enter takes. The box
// stays open on a failure, so that nothing typed is lost.
export function openDialog(title, content, actions) {
  const problem = h("p.problem", { role: "alert" });
  const take = async ({ run }) => {
    if (form.classList.contains("working")) return;
    form.classList.add("working");
    try {
      await run();
      dialog.close();
    } catch (error) {
      fill(problem, sentence(error.message));
    }
    form.classList.remove("working");
  };
  const [first, ...others] = actions;
  const button = (action) =>
    h(action.harms ? "button.harms" : "button", { type: "button", onclick: () => take(action) }, action.label);
  const onsubmit = (event) => {
    event.preventDefault();
    take(first);
  };
  const form = h(
    "form",
    { onsubmit },
    h("h2", { id: "dialog-title", dir: "auto" }, title),
    content,
    problem,
    h(
      "div.actions",
      {},
      h(first.harms ? "button.primary.harms" : "button.primary", {}, first.label),
      h("button", { type: "button", autofocus: first.harms, onclick: () => dialog.close() }, "Cancel"),
      others.map(button),
    ),
  );
  const dialog = h("dialog", { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() }, form);
  document.body.append(dialog);
  dialog.showModal();
}
