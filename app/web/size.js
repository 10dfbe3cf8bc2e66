// How large the index is on disk, and its arcs before and after selection.

import { get } from "./api.js";
import { h } from "./dom.js";
import { bytes, count, duration, facts, number } from "./format.js";
import { bar, blank, recordingLink, table, titled } from "./parts.js";

const MOST_LISTED = 20;

export const sizeView = () => titled("Size of the index", content);

async function content() {
  const size = await get("admin/index-size");
  if (!size.recordings) return blank("Nothing is indexed yet");
  const onDisk = Object.values(size.bytes_on_disk).reduce((sum, part) => sum + part);
  const perWord = `${number(size.bytes_on_disk_per_word, 1)} bytes per word on disk`;
  const saved = 1 - size.arcs / (size.arcs_before_selection || 1);
  const selection = { before: size.arcs_per_word_before_selection, after: size.arcs_per_word };
  const largest = Object.entries(size.by_recording)
    .sort(([, a], [, b]) => b.bytes - a.bytes)
    .slice(0, MOST_LISTED);
  const rows = largest.map(([id, own]) => [
    recordingLink(id),
    number(own.words),
    number(own.arcs_per_word_before_selection, 2),
    number(own.arcs_per_word, 2),
    bytes(own.bytes),
  ]);
  return [
    h("p.muted", facts(count(size.recordings, "recording"), duration(size.seconds), count(size.words, "word"), perWord)),
    h(
      "div.cards",
      figure(bytes(onDisk), "on disk", size.bytes_on_disk, bytes),
      figure(number(size.bytes_per_word, 1), "bytes per word stored", size.bytes_by_content, bytes),
      figure(number(size.arcs_per_word, 2), "arcs per word", size.arcs_by_unit, number),
      figure(`${Math.round(100 * saved)}%`, "of arcs saved by selection", selection, (it) => `${number(it, 2)} a word`),
    ),
    h("h2", size.recordings > MOST_LISTED ? `The ${MOST_LISTED} largest recordings` : "By recording"),
    table(["Recording", "Words", "Arcs per word before", "After selection", "Stored"], rows),
  ];
}

function figure(value, unit, parts, format) {
  const most = Math.max(...Object.values(parts)) || 1;
  const rows = Object.entries(parts).map(([name, part]) => [h("dt", name), h("dd", bar(part / most), format(part))]);
  return h("section.card", h("h2.muted.small.figure", h("b", value), ` ${unit}`), h("dl.parts", rows));
}
