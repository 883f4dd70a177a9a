// The reader's place in a view: how far down she is, what she has opened, and where the keyboard is.

const stops = (region) => [...region.querySelectorAll("a[href], button, summary, input, select")];
const folds = (region) => [...region.querySelectorAll("details")];

export function findPlace(region) {
  return {
    scroll: scrollY,
    open: folds(region).map((fold) => fold.open),
    focus: stops(region).indexOf(document.activeElement),
  };
}

export function returnTo(place, region) {
  for (const [i, fold] of folds(region).entries()) fold.open = place.open[i] ?? fold.open;
  stops(region)[place.focus]?.focus({ preventScroll: true });
  scrollTo(0, place.scroll);
}

// Calls redraw. Focus that was in the region goes to the like element, or else to the fallback.
export function keepingFocus(region, fallback, redraw) {
  const focused = region.contains(document.activeElement) && document.activeElement;
  redraw();
  if (!focused || focused.isConnected) return;
  const nameOf = (element) => element.getAttribute("name") ?? element.ariaLabel ?? element.textContent;
  const like = [...region.querySelectorAll(focused.tagName)].filter((other) => nameOf(other) === nameOf(focused));
  (like.length === 1 ? like[0] : fallback).focus({ preventScroll: true });
}
