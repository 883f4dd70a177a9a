// Shows a chart that the server drew, and makes its marks links.

import { h } from "./dom.js";
import { has } from "./state.js";

// A chart with more links than this is too long to step through, and its table has the same ones.
const mostStops = 130;

// urlOf gives the address that a mark leads to, if any, from its data attributes.
export function figure(svg, urlOf) {
  const title = svg.querySelector("title");
  svg.setAttribute("role", "group");
  svg.setAttribute("aria-label", title.textContent);
  title.remove(); // or it would be a tooltip everywhere
  const marks = [...svg.querySelectorAll(".mark")];
  for (const mark of marks) {
    const url = urlOf(mark.dataset);
    if (!url) continue;
    const link = document.createElementNS(svg.namespaceURI, "a");
    link.setAttribute("href", url);
    if (!mark.querySelector("text")) link.setAttribute("aria-label", mark.querySelector("title").textContent);
    if (marks.length > mostStops) link.setAttribute("tabindex", "-1");
    mark.replaceWith(link);
    link.append(mark);
  }
  return h("figure.scroll", { "--width": `${svg.getAttribute("width")}px`, tabindex: "0" }, svg);
}

// Folds away a chart's table, unless it is being paged.
export const figures = (...content) =>
  h("details.figures", { open: has("skip") }, h("summary", {}, "The figures"), content);
