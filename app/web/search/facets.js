// Beside the hits: when, by whom and where they were said. Each count is of all the hits, and narrows the search.

import { query } from "../address.js";
import { get } from "../api.js";
import { fill, h, svg } from "../dom.js";
import { adding, conditionForm, lifting } from "../filters.js";
import { count, number, speakerName } from "../format.js";
import { bar, later } from "../parts.js";
import { timelines } from "./timelines.js";

const MOST_SHOWN = 6;
// Past so many hits, counting them takes seconds, and waits to be asked for.
const COUNTED_UNASKED = 50_000;
const [CHART_WIDTH, CHART_HEIGHT] = [272, 64];

/** Gives the element, and a function that points at a hit on the timelines. `onCount` gets the exact result. */
export function facets(result, asked, values, fields, { reveal, onCount }) {
  const counted = h("div");
  let [overview, pointed] = [null, null];

  async function content() {
    const reply = await get("page/facets", asked);
    const { hits: total, spellings, near_misses } = reply;
    if (!result.total_exact) onCount({ ...result, total, total_exact: true, spellings, near_misses });
    overview = timelines(reply, values, reveal, countsHref(asked, "recording"));
    if (pointed) overview.point(pointed);
    return [chart(reply, values), reply.facets.map((it) => facet(it, asked, values)), overview.element];
  }

  const show = () => fill(counted, later(content));
  if (result.total_exact || result.total <= COUNTED_UNASKED) show();
  else fill(counted, h("button.more", { onclick: show }, "Count them all"));
  const element = h(
    "details.facets",
    { open: matchMedia("(width >= 58rem)").matches },
    h("summary.button", "Filters and counts"),
    h("section", h("h2", "Filter"), conditionForm(fields, values)),
    counted,
  );
  const point = (hit) => {
    pointed = hit;
    overview?.point(hit);
  };
  return { element, point };
}

const countsHref = (asked, field) => `search${query({ ...asked, count_by: field, format: "csv" })}`;

function facet({ field, values: distinct, counts }, asked, values) {
  function row({ value, hits, recordings }) {
    const [name, own] = field === "speaker" ? ["speaker", value] : ["where", `${field}=${value}`];
    const isChosen = values[name].includes(own);
    const attributes = {
      href: (isChosen ? lifting : adding)(values, name, own),
      title: `${value}: ${count(hits, "hit")} in ${count(recordings, "recording")}`,
      "aria-current": isChosen && "true",
    };
    const shown = field === "speaker" ? speakerName(value) : value;
    const cells = [h("span.title", { dir: "auto" }, shown), bar(hits / counts[0].hits), h("span.time", number(hits))];
    return h("li", h("a.line", attributes, cells));
  }

  const rest = counts.slice(MOST_SHOWN);
  const all = h("a", { href: countsHref(asked, field), download: "counts.csv" }, `All ${number(distinct)} as CSV`);
  return h(
    "section.facet",
    h("h2", field),
    h("ul", counts.slice(0, MOST_SHOWN).map(row)),
    rest.length > 0 && h("details", h("summary", `${number(distinct - MOST_SHOWN)} more`), h("ul", rest.map(row)), all),
  );
}

function chart({ periods, hits }, values) {
  if (!periods.length) return null;
  const most = Math.max(...periods.map(([, own]) => own));
  const width = Math.min(CHART_WIDTH / periods.length, 48);
  const left = (CHART_WIDTH - width * periods.length) / 2;

  function column([period, own], position) {
    const [label, height] = [`${period}: ${count(own, "hit")}`, Math.max(2, (CHART_HEIGHT * own) / most)];
    const slot = { x: left + position * width, width, height: CHART_HEIGHT };
    const filled = { x: slot.x + 0.1 * width, y: CHART_HEIGHT - height, width: 0.8 * width, height };
    const link = { href: adding(values, "where", `date=${period}`), "aria-label": label };
    return own > 0 && svg("a", link, svg("title", label), svg("rect.slot", slot), svg("rect.filled", filled));
  }

  const undated = hits - periods.reduce((sum, [, own]) => sum + own, 0);
  const ends = [...new Set([periods[0][0], periods.at(-1)[0]])].map((period) => h("span.time", period));
  return h(
    "section.chart",
    h("div.row", h("h2.title", "Mentions over time"), h("span.time", `up to ${number(most)}`)),
    svg("svg", { viewBox: `0 0 ${CHART_WIDTH} ${CHART_HEIGHT}`, role: "group" }, periods.map(column)),
    h("div.row.ends", ends),
    undated > 0 && h("p.time", `And ${count(undated, "hit")} with no date`),
  );
}
