// The URL's query holds what is on screen.

/** A query string without the empty values. An array repeats its name. */
export function query(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  const text = new URLSearchParams(pairs.filter(([, value]) => value || value === 0)).toString();
  return text && `?${text}`;
}

export function here() {
  const values = new URLSearchParams(location.search);
  return { ...Object.fromEntries(values), also: values.getAll("also") };
}

export const href = (values) => query(values) || "./";

export const recordingHref = (id, place = {}) => href({ view: "recording", id, ...place });

export const navigations = new EventTarget();

export function go(url) {
  if (new URL(url, location.href).href !== location.href) history.pushState(null, "", url);
  refresh();
}

export const refresh = () => navigations.dispatchEvent(new Event("navigate"));
