// The recordings, a page at a time.

import { here, href } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { clock, count, duration, facts, number } from "../format.js";
import { blank, heading, later, pageIn, pager, recordingLink, table } from "../parts.js";

const PAGE_ROWS = 50;
const TYPING_MILLISECONDS = 150;

export function listView(values) {
  const listed = h("div");
  const show = (asked) => listed.replaceChildren(later(() => listing(asked)));
  let timer;
  const oninput = () => {
    history.replaceState(null, "", href({ view: "recordings", containing: filter.value.trim() }));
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
  return h("div.recordings", heading("Recordings", filter), listed);
}

async function listing(values) {
  const [page, containing] = [pageIn(values), values.containing];
  const { total, seconds, recordings } = await get("page/recordings", {
    containing,
    limit: PAGE_ROWS,
    offset: (page - 1) * PAGE_ROWS,
  });
  if (!total && containing) return blank(`No recording has “${containing}” in its name`);
  if (!total) return blank("No recordings yet", h("a.button.primary.writes", { href: "?view=add" }, "Add files"));
  const rows = recordings.map((it) => [
    recordingLink(it.id),
    clock(it.seconds),
    number(it.words),
    it.language,
    it.recognizers.join(", "),
    it.media ? h("span.badge.good", it.media.split("/")[0]) : h("span.muted", "none"),
  ]);
  return [
    h("p.muted", facts(count(total, "recording"), duration(seconds))),
    table(["Recording", "Length", "Words", "Language", "Recognizers", "Media"], rows),
    pager(page, Math.ceil(total / PAGE_ROWS), values),
  ];
}
