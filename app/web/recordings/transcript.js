// A page of words in paragraphs, which follows the player.

import { h } from "../dom.js";
import { clock, speakerName } from "../format.js";
import { onTime, play } from "../player.js";
import { selectionBar } from "../search/examples.js";

const PAUSE_SECONDS = 0.7;
const SILENCE_SECONDS = 5;
const [FEWEST_WORDS, ENOUGH_WORDS, MOST_WORDS] = [25, 60, 110];

let shown = null;

onTime((recording, time) => {
  if (!shown?.element.isConnected) return;
  shown.element.querySelector(".now")?.classList.remove("now");
  const word = recording === shown.recording && shown.words.findLast(({ start }) => start <= time);
  if (word && time < word.end + PAUSE_SECONDS) word.element.classList.add("now");
});

/** `sought` is a start and an end to mark, or null. */
export function transcript({ id: recording, speakers }, page, regions, hasMedia, sought) {
  const words = page.words.map(([text, start, end, label]) => ({ text, start, end, label, element: h("span", text) }));
  const within = (start, end) => words.filter((word) => word.start < end && word.end > start);
  const [first, last] = [words[0]?.start, words.at(-1)?.end];
  for (const { start, end } of regions.filter((region) => region.end > first && region.start < last)) {
    for (const { element } of within(start, end)) element.classList.add("oov");
  }
  const names = new Map(Object.entries(speakers));
  const paragraph = (own, position, all) => {
    const { start, label } = own[0];
    const isTurn = position ? label !== all[position - 1][0].label : label;
    const speaker = isTurn && h("b.speaker", { dir: "auto" }, speakerName(names.get(label) ?? label) || "Unknown");
    const playing = { "aria-label": `Play from ${clock(start)}`, onclick: () => play(recording, start) };
    const time = hasMedia ? h("button.link.time", playing, clock(start)) : h("span.time", clock(start));
    const spoken = own.map(({ element }) => [element, page.separator]);
    return h("div.paragraph", speaker, time, h("p.speech", { dir: "auto" }, spoken));
  };
  const onclick = ({ target }) => {
    const word = hasMedia && getSelection().isCollapsed && words.find(({ element }) => element === target);
    if (word) play(recording, word.start);
  };
  const element = h("article.card.transcript", { onclick }, paragraphs(words).map(paragraph));
  element.classList.toggle("audible", hasMedia);
  if (sought && words.length) {
    const overlapping = within(...sought);
    const marks = overlapping.length ? overlapping : [words.find(({ start }) => start >= sought[0]) ?? words.at(-1)];
    for (const word of marks) word.element.classList.add("sought");
  }
  shown = { recording, words, element };
  return [element, selectionBar(recording, page.channel, words)];
}

/** They break at a silence or another speaker and, once they are long enough, at a pause or a sentence's end. */
function paragraphs(words) {
  const result = [];
  for (const word of words) {
    const open = result.at(-1);
    if (!open || endsBefore(open, word)) result.push([word]);
    else open.push(word);
  }
  return result;
}

function endsBefore(paragraph, word) {
  const { end, text, label } = paragraph.at(-1);
  if (word.label !== label || word.start - end > SILENCE_SECONDS) return true;
  if (paragraph.length >= ENOUGH_WORDS && /[.?!。]$/.test(text)) return true;
  return paragraph.length >= MOST_WORDS || (paragraph.length >= FEWEST_WORDS && word.start - end > PAUSE_SECONDS);
}
