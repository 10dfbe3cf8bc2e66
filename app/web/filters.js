// Conditions on recordings' fields: the form that adds one, and the chips that lift them.

import { go, href } from "./address.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const COMPARISONS = { "=": "is", "!=": "is not", ">=": "is from", "<=": "is up to", ">": "is above", "<": "is below" };

const changed = (values, name, list) => href({ ...values, [name]: list, page: null });

/** The URL with one more value of a repeated choice. */
export const adding = (values, name, value) => changed(values, name, [...new Set([...values[name], value])]);

export const lifting = (values, name, value) =>
  changed(values, name, [values[name]].flat().filter((it) => it !== value));

/** One for each value of a choice. */
export const chips = (values, name, label) =>
  [values[name] ?? []].flat().map((value) => {
    const attributes = { href: lifting(values, name, value), title: "Leave it out" };
    return h("a.chip", attributes, label, h("b", h("bdi", value)), icon("close"));
  });

export function conditionForm(fields, values) {
  const option = ([value, name]) => h("option", { value }, name);
  const field = h("select", { "aria-label": "Field" }, fields.map((name) => option([name, name])));
  const comparison = h("select", { "aria-label": "Comparison" }, Object.entries(COMPARISONS).map(option));
  const value = h("input", { "aria-label": "Value", placeholder: "Value", dir: "auto" });
  field.value = fields.includes("date") ? "date" : "recording";
  const onsubmit = () => go(adding(values, "where", field.value + comparison.value + value.value.trim()));
  return h("form.row.condition", { onsubmit }, field, comparison, value, h("button", "Add filter"));
}

/** The choices of a menu, after those that the caller puts first. */
export const ordersBy = (fields) => [
  ...(fields.includes("date") ? [["-date", "Newest first"], ["date", "Oldest first"]] : []),
  ...fields
    .filter((name) => !["date", "year", "month", "url", "recording", "score", "time"].includes(name))
    .flatMap((name) => [[name, `${name} ↑`], [`-${name}`, `${name} ↓`]]),
];

/** An order that was refused takes its own menu away. */
export const unsorting = (values) => h("div.row", chips(values, "sort", "Sorted by"));
