// Asks the server.

// Makes a query string. A list repeats its name, and what is unset is left out.
export function encode(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    for (const one of Array.isArray(value) ? value : [value || null]) if (one !== null) query.append(name, one);
  }
  return query.toString();
}

export const apiURL = (name, params) => `/api/${name}?${encode(params)}`;

// Fetches a URL, and throws the server's own words if it refuses.
export async function request(url, signal) {
  const response = await fetch(url, { signal }).catch(() => {
    throw new Error("the server does not answer; check that salient serve is still running");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `the server answered ${response.status} ${response.statusText}`);
}

export const getJSON = async (name, params, signal) => (await request(apiURL(name, params), signal)).json();

// Returns a function that runs one task at a time. A new task cancels the one
// before, whose outcome is dropped, so a slow answer never replaces a newer one.
export function latestOnly(region, show, showError) {
  let controller;
  return async (task) => {
    controller?.abort();
    controller = new AbortController();
    const { signal } = controller;
    region.setAttribute("aria-busy", "true");
    try {
      const result = await task(signal);
      if (!signal.aborted) show(result);
    } catch (error) {
      if (!signal.aborted) showError(error);
    }
    if (!signal.aborted) region.setAttribute("aria-busy", "false");
  };
}
