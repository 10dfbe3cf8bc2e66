// The recordings, a page at a time.

import { go, here, href, keepPlace } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { chips, conditionForm, ordersBy, unsorting } from "../filters.js";
import { clock, count, duration, facts, number } from "../format.js";
import { blank, heading, later, menu, pageIn, pager, problem, recordingLink, table } from "../parts.js";
import { tableButton } from "./describing.js";

const PAGE_ROWS = 50;
const TYPING_MILLISECONDS = 150;

export function listView(values) {
  const listed = h("div");
  const show = (asked) => listed.replaceChildren(later(() => listing(asked).catch((it) => [problem(it), unsorting(asked)])));
  let timer;
  const oninput = () => {
    keepPlace({}, href({ ...values, containing: filter.value.trim(), page: null }));
    clearTimeout(timer);
    timer = setTimeout(show, TYPING_MILLISECONDS, here());
  };
  const label = "Filter by name";
  const filter = h("input", {
    type: "search",
    value: values.containing,
    placeholder: label,
    "aria-label": label,
    oninput,
  });
  show(values);
  const [loading, notes] = tableButton(() => show(here()));
  const conditions = h("div.row.scopes", chips(values, "where", "Only where"));
  return h("div.recordings", heading("Recordings", h("div.row", filter, loading)), notes, conditions, listed);
}

async function listing(values) {
  const [page, { containing, where, sort }] = [pageIn(values), values];
  const asked = { containing, where, sort, limit: PAGE_ROWS, offset: (page - 1) * PAGE_ROWS };
  const [{ total, seconds, recordings }, fields] = await Promise.all([get("page/recordings", asked), get("page/fields")]);
  if (!total && where.length) return blank("No recording meets these filters");
  if (!total && containing) return blank(`No recording has “${containing}” in its name`);
  if (!total) return blank("No recordings yet", h("a.button.primary.writes", { href: "?view=add" }, "Add files"));
  const isDated = fields.includes("date");
  const rows = recordings.map((it) => [
    [recordingLink(it.id, it.metadata.title), it.metadata.title && h("small.id", it.id)],
    ...(isDated ? [h("span.time", it.metadata.date?.slice(0, 10))] : []),
    clock(it.seconds),
    number(it.words),
    it.language,
    it.recognizers.join(", "),
    it.media ? h("span.badge.good", it.media.split("/")[0]) : h("span.muted", "none"),
  ]);
  return [
    h(
      "div.row.toolbar",
      h("p.muted", facts(count(total, "recording"), duration(seconds))),
      h("span.spacer"),
      conditionForm(fields, values),
      menu("Sort", [["", "By id"], ...ordersBy(fields)], sort, (it) => go(href({ ...values, sort: it, page: null }))),
    ),
    table(["Recording", ...(isDated ? ["Date"] : []), "Length", "Words", "Language", "Recognizers", "Media"], rows),
    pager(page, Math.ceil(total / PAGE_ROWS), values),
  ];
}
