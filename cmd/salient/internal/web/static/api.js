// Asks the server.

// Makes a query string. A list repeats its name, and what is unset is left out.
export function encode(params) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params)) {
    for (const one of Array.isArray(value) ? value : [value || null]) if (one !== null) query.append(name, one);
  }
  return query.toString();
}

// A saved corpus is named in every address, so that each tab keeps to its own.
export const inCorpus = () => ({ corpus: new URLSearchParams(location.search).get("corpus") });

export const apiURL = (name, params) => `/api/${name}?${encode({ ...inCorpus(), ...params })}`;

// Fetches a URL, and throws the server's own words if it refuses.
export async function request(url, signal, options = {}) {
  const response = await fetch(url, { signal, ...options }).catch(() => {
    throw new Error("the server does not answer; check that salient serve is still running");
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `the server answered ${response.status} ${response.statusText}`);
}

// The server takes a change only with this header, which no other site's page can send.
export const writeHeaders = { "Salient-Write": "yes" };

export const write = (method, url, body, signal) =>
  request(url, signal, { method, headers: writeHeaders, body: JSON.stringify(body) });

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
