// The URL's query holds what is on screen, and the history's entry holds how far the user had got in it.

const REPEATED = ["also", "recording", "speaker", "where"];

/** A query string without the empty values. An array repeats its name. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value || value === 0)).toString();
  return text && `?${text}`;
}

export function here() {
  const values = new URLSearchParams(location.search);
  return { ...Object.fromEntries(values), ...Object.fromEntries(REPEATED.map((name) => [name, values.getAll(name)])) };
}

export const href = (values) => query(values) || "./";

export const recordingHref = (id, place = {}) => href({ view: "recording", id, ...place });

/** Words that were heard or stored, as a query in which nothing counts as an operator. */
export const plainTerm = (text) =>
  text.replace(/\b(AND|OR|NOT|NEAR)\b/g, (word) => word.toLowerCase()).replace(/["“„*]/g, "");

export const place = () => history.state ?? {};

/** For Reload and Back. */
export const keepPlace = (changes, url) => history.replaceState({ ...place(), ...changes }, "", url);

export const navigations = new EventTarget();

export function go(url) {
  keepPlace({ top: scrollY });
  if (new URL(url, location.href).href !== location.href) history.pushState(null, "", url);
  else history.replaceState(null, "");
  navigations.dispatchEvent(new Event("navigate"));
}

/** The same view again, at the same place. */
export function refresh() {
  keepPlace({ top: scrollY });
  navigations.dispatchEvent(new Event("navigate"));
}
