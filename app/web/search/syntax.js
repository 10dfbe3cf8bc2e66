// Help on what can be typed, and how a query was understood.

import { href, plainTerm } from "../address.js";
import { h } from "../dom.js";

const SYNTAX = [
  ["tariff OR layoff", "either"],
  ["tariff AND china", "both, in recordings that have both"],
  ["tariff NOT china", "the first, in recordings without the second"],
  ["tariff NEAR china", "the first, within 30 seconds of the second"],
  ["tariff NEAR/10 china", "or within 10"],
  ["(cost OR price) NEAR steel", "parentheses group"],
  ['"tariff"', "without plurals and other forms"],
  ["tari*", "words that begin so"],
  ["/SH AH V AO N/", "phonemes"],
];

export const syntaxHelp = () =>
  h(
    "details.small.syntax",
    h("summary", "Search syntax"),
    h("dl", SYNTAX.map(([typed, meaning]) => [h("dt", h("code", typed)), h("dd", meaning)])),
    h("p.muted", "Operators count only in capitals. NEAR binds first, then AND and NOT, and then OR."),
  );

/** Each term leads to its own search, where its pronunciation can be changed. */
export function understanding({ understood, pronunciations }, values) {
  const terms = Map.groupBy(pronunciations, ({ term }) => term);
  const chip = ([term, [{ phonemes }]]) =>
    h("a.spelling", { href: href({ ...values, q: plainTerm(term) }) }, h("bdi", term), h("small", phonemes));
  return [
    h("p.row.small.understood", h("span.muted", "Understood as"), h("code", { dir: "auto" }, understood)),
    terms.size > 0 && h("div.row.small.spellings", h("span.muted", "Sounds like"), [...terms].map(chip)),
  ];
}

/** Put the caret where the service found the mistake. It counts code points from 1. */
export function pointAtMistake(input, { message }) {
  const [, place] = /at character ([\d,]+),/.exec(message) ?? [];
  if (!place) return;
  const caret = [...input.value].slice(0, place.replaceAll(",", "") - 1).join("").length;
  input.focus();
  input.setSelectionRange(caret, caret);
}
