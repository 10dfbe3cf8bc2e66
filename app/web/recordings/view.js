// One recording: its transcript, with the stretches shaded that were probably misheard.

import { go, recordingHref } from "../address.js";
import { get, resource } from "../api.js";
import { h } from "../dom.js";
import { clock, count, facts } from "../format.js";
import { heading, later, menu, pageIn, pager, stretch, strip, ticks } from "../parts.js";
import { actions, outputList } from "./actions.js";
import { metadataList, speakerList } from "./describing.js";
import { transcript } from "./transcript.js";

const MOST_REGIONS_LISTED = 12;
const HINT = " Click a word to play from it.";

const secondsIn = (text) => (text === undefined ? null : Math.max(0, Number.parseFloat(text) || 0));

export const recordingView = (values) => later(() => content(values));

async function content(values) {
  const { id = "", channel, recognizer } = values;
  const [at, until] = [secondsIn(values.t), secondsIn(values.end)];
  const [recording, words, listeners] = await Promise.all([
    get(resource("recordings", id)),
    get(resource("page/words", id), { channel, recognizer, at, page: values.page && pageIn(values) }),
    get("audio"),
  ]);
  const hasMedia = Boolean(recording.media);
  const regions = recording.oov_regions.filter((region) => region.channel === words.channel);
  const starts = regions.map(({ start }) => start);
  const choice = { channel: words.channel, recognizer: words.recognizer };
  const place = (time, end) => recordingHref(id, { ...choice, t: time, end });
  const [first, last] = [words.words[0]?.[1] ?? 0, words.words.at(-1)?.[2] ?? 0];
  const { seconds, language, timed } = recording;
  const { title, date } = recording.metadata;
  const size = [clock(seconds), count(recording.words, "word")];
  const about = facts(title && id, date?.replace("T", " "), ...size, language, !timed && "times are estimated");
  return [
    heading(title ?? id, h("p.muted", about), actions(recording, listeners)),
    h(
      "div.overview",
      strip(
        seconds,
        `${count(regions.length, "place")} likely misheard`,
        (time) => go(place(Math.round(time))),
        words.pages > 1 && stretch("shown", first, last, seconds),
        ticks("doubt", starts, seconds),
      ),
      h("div.row", h("span.time", "0:00"), h("span.spacer"), h("span.time", clock(seconds))),
    ),
    h(
      "div.row.toolbar",
      menus(id, words, at ?? first),
      h("span.spacer"),
      h("span.muted", h("span.oov", "Shaded"), " words are likely misheard. Select some to find them.", hasMedia && HINT),
    ),
    h(
      "div.columns",
      h(
        "div",
        transcript(recording, words, regions, hasMedia, at === null ? null : [at, until ?? at]),
        pager(words.page, words.pages, { view: "recording", id, ...choice }),
      ),
      h("aside", metadataList(recording), speakerList(recording), outputList(recording), regionList(regions, place)),
    ),
  ];
}

function menus(id, words, t) {
  const { channel, recognizer } = words;
  const [channels, recognizers] = [words.channels, words.recognizers].map((names) => names.map((name) => [name, name]));
  return [
    menu("Recognizer", recognizers, recognizer, (name) => go(recordingHref(id, { channel, recognizer: name, t }))),
    channels.length > 1 && menu("Channel", channels, channel, (name) => go(recordingHref(id, { channel: name, t }))),
  ];
}

function regionList(regions, place) {
  const likeliest = regions
    .filter(({ text }) => text)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_REGIONS_LISTED);
  const item = ({ text, start, end }) =>
    h("li.row", h("a.title", { href: place(start, end), dir: "auto" }, text), h("span.time", clock(start)));
  return h(
    "section.regions",
    h("h2", "Most likely misheard"),
    h("p.muted", likeliest.length ? "Often a name or term that the recognizers did not know." : "Nothing stands out."),
    h("ul.ruled", likeliest.map(item)),
  );
}
