// Making a watchlist, or changing one.

import { go, href } from "./address.js";
import { get, resource, send } from "./api.js";
import { fill, h } from "./dom.js";
import { guarded } from "./parts.js";

const MOST_WARNINGS = 20;

const linesOf = (area) => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
const field = (label, control, hint) => h("label.stack", label, control, hint && h("small", hint));
const area = (lines, rows) => h("textarea", { rows, dir: "auto", spellcheck: "false" }, lines.join("\n"));
const tick = (box, label) => h("label.row", box, label);

/** `isStored` if the list exists, and else it only holds what to begin with. */
export function watchlistForm(list, isStored) {
  const { queries = [], terms = [], where = [], speaker = [] } = list;
  const name = h("input", { value: list.name, required: true, readonly: isStored, dir: "auto", pattern: "[^\\/]+" });
  const areas = { queries: area(queries, 4), terms: area(terms, 3), where: area(where, 2), speaker: area(speaker, 2) };
  const score = h("input", { type: "number", min: 0, max: 1, step: "any", value: list.min_score });
  const forms = h("input", { type: "checkbox", checked: list.forms ?? true });
  const existing = h("input", { type: "checkbox" });
  const notes = h("div");
  let saved = isStored ? list.name : null;

  async function mayWrite(chosen) {
    if (chosen === saved || !(await get("watchlists")).watchlists.some((it) => it.name === chosen)) return true;
    return confirm(`There is a watchlist “${chosen}”. Replace its queries and filters?`);
  }

  const onsubmit = guarded(notes, async () => {
    const chosen = isStored ? list.name : name.value.trim();
    if (!(await mayWrite(chosen))) return;
    const { warnings } = await send("PUT", resource("watchlists", chosen), {
      ...Object.fromEntries(Object.entries(areas).map(([choice, it]) => [choice, linesOf(it)])),
      min_score: score.value === "" ? null : Number(score.value),
      forms: forms.checked,
      existing: existing.checked,
    });
    saved = chosen;
    const url = href({ view: "watchlists", name: chosen });
    if (!warnings.length) return go(url);
    const said = warnings.slice(0, MOST_WARNINGS).map((text) => h("p.problem", text));
    fill(notes, h("p", { role: "status" }, "It is saved, with warnings. ", h("a", { href: url }, "Open it")), said);
  });

  return h(
    "form.card.stack.watch-form",
    { onsubmit },
    field("Name", name),
    field("Queries", areas.queries, "One on each line, as you would search for it."),
    field("Plain terms", areas.terms, "One on each line. Nothing here counts as an operator."),
    field("Only where", areas.where, "One condition on each line, such as sector=Utilities."),
    field("Only said by", areas.speaker, "One speaker on each line."),
    field("Lowest score", score, "From 0 to 1. Leave it empty for the accepted hits."),
    tick(forms, "Include word forms"),
    tick(existing, "Also search the recordings that are already here"),
    notes,
    h("div.row", h("button.primary", "Save"), h("a.button", { href: href({ view: "watchlists", name: saved }) }, "Cancel")),
  );
}
