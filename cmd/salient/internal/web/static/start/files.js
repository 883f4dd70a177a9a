// Gathers the files that are dropped or chosen, and sends them to the server.

import { writeHeaders } from "../api.js";

// A file is { path, file }, where path has the folders that it came in.
export const chosenFiles = (input) =>
  [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

// A drop has to be emptied at once, and its folders can be walked later.
export function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  return async (signal) => {
    const files = [];
    for (const one of dropped) {
      if (one instanceof File) files.push({ path: one.name, file: one });
      else await walk(one, files, signal);
    }
    return files;
  };
}

async function walk(entry, files, signal) {
  signal.throwIfAborted();
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    files.push({ path: entry.fullPath.slice(1), file });
    return;
  }
  const reader = entry.createReader();
  for (;;) {
    const children = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return;
    await Promise.all(children.map((child) => walk(child, files, signal)));
  }
}

export const sizeOf = (files) => files.reduce((sum, { file }) => sum + file.size, 0);

// One request for each file would be slow, and one for all would be too much for the browser.
const filesPerRequest = 250;

// Calls onProgress with the share that has been sent.
export async function upload(url, files, signal, onProgress) {
  const weight = (some) => sizeOf(some) + 2000 * some.length; // even an empty file takes time
  const total = weight(files);
  let sent = 0;
  for (let start = 0; start < files.length; start += filesPerRequest) {
    const batch = files.slice(start, start + filesPerRequest);
    const form = new FormData();
    for (const { path, file } of batch) form.append(encodeURIComponent(path.toWellFormed()), file);
    await post(url, form, signal, (share) => onProgress((sent + share * weight(batch)) / total));
    sent += weight(batch);
  }
}

// Unlike fetch, XMLHttpRequest tells how far an upload has got.
function post(url, form, signal, onProgress) {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(writeHeaders)) request.setRequestHeader(name, value);
    request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onloadend = () => {
      const broken = "the files could not be copied; check that they can be opened, and that salient is still running";
      if (request.status === 200) resolve();
      else reject(new Error(request.response?.error ?? broken));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(form);
  });
}

// Yields the objects of a response that has one on each line, as they come.
export async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    for (const line of lines) yield JSON.parse(line);
  }
}
