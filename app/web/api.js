// Requests to the service. A failure is thrown with the service's own words.

import { query } from "./address.js";
import { inOwnWords } from "./wording.js";

const UNREACHABLE = "The server can't be reached. Is saidwhen still running?";

/** Tells of `unauthorized` replies, and of each `write`. */
export const requests = new EventTarget();

export const resource = (kind, name) => `${kind}/${encodeURIComponent(name)}`;

function failure(status, reply) {
  if (status === 401) requests.dispatchEvent(new Event("unauthorized"));
  const message = inOwnWords(reply?.detail ?? `The server answered with status ${status}.`, status);
  return Object.assign(new Error(message), { status });
}

/** With XMLHttpRequest, since fetch tells nothing of an upload's progress. */
export function send(method, url, body, onProgress) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open(method, url);
    request.responseType = "json";
    request.onerror = () => reject(new Error(UNREACHABLE));
    request.onload = () => {
      if (request.status >= 300) return reject(failure(request.status, request.response));
      if (method !== "GET") requests.dispatchEvent(new Event("write"));
      resolve(request.response);
    };
    if (onProgress) request.upload.onprogress = (event) => onProgress(event.loaded / (event.total || 1));
    const isJson = body?.constructor === Object;
    if (isJson) request.setRequestHeader("Content-Type", "application/json");
    request.send(isJson ? JSON.stringify(body) : body);
  });
}

export const get = (path, values = {}) => send("GET", path + query(values));

/** What the archive holds under each of these ids, as a Map. They are asked for a few at a time, to keep URLs short. */
export async function summariesOf(ids) {
  const left = [...new Set(ids)];
  const found = [];
  while (left.length) found.push(...(await get("page/recordings", { id: left.splice(0, 20) })).recordings);
  return new Map(found.map((summary) => [summary.id, summary]));
}

export const summaryOf = async (id) => (await summariesOf([id])).get(id);
