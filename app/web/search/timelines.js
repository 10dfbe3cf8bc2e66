// Where in each recording the hits lie.

import { go, href, recordingHref } from "../address.js";
import { h, svg } from "../dom.js";
import { clock, count } from "../format.js";
import { strip, ticks } from "../parts.js";

const MOST_SHOWN = 8;

/** `reveal(recording, start)` goes to a listed hit. For any other, the transcript opens. */
export function timelines({ timeline: lines, recordings, titles }, values, reveal, countsHref) {
  const pointers = new Map(lines.map((line) => [line.recording, { line, group: svg("g") }]));

  function row({ recording, seconds, hits, starts }) {
    const onPick = (time) => {
      const nearest = starts.reduce((best, start) => (Math.abs(start - time) < Math.abs(best - time) ? start : best));
      if (!reveal(recording, nearest)) go(recordingHref(recording, { t: nearest }));
    };
    const label = `${count(hits, "hit")} in ${clock(seconds)}`;
    const only = { href: href({ ...values, recording }), title: `Search only ${recording}`, dir: "auto" };
    const name = h("a.title", only, Object.hasOwn(titles, recording) ? titles[recording] : recording);
    return h(
      "li.stack",
      h("div.row", name, h("span.time", label)),
      strip(seconds, label, onPick, ticks("found", starts, seconds), pointers.get(recording).group),
    );
  }

  function point({ recording, start }) {
    for (const { line, group } of pointers.values()) {
      group.replaceChildren(...(line.recording === recording ? [ticks("pointer", [start], line.seconds)] : []));
    }
  }

  const rest = lines.slice(MOST_SHOWN);
  const element = h(
    "section.timelines",
    h("h2", "Where it was said"),
    h("ul", lines.slice(0, MOST_SHOWN).map(row)),
    rest.length > 0 && h("details", h("summary", count(rest.length, "more recording")), h("ul", rest.map(row))),
    recordings > lines.length &&
      h(
        "p.muted.omitted",
        `These are the ${lines.length} with most hits. `,
        h("a", { href: countsHref, download: "counts.csv" }, `All ${count(recordings, "recording")} as CSV`),
      ),
  );
  return { element, point };
}
