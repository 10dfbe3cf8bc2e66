// An opened hit: what each recognizer wrote, and the path that matched.

import { recordingHref } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { marked } from "../parts.js";
import { networkDrawing } from "./network.js";

export async function explanation(hit, hasMedia, ownHref) {
  const { recording, channel, start, end } = hit;
  // A prefix has no pronunciation.
  const q = hit.matched.includes("*") ? hit.heard : hit.matched;
  const explained = await get("explain", { q, recording, channel, start, end });
  const heard = explained.heard.map(({ recognizer, text, match }) => [
    h("dt", recognizer),
    h("dd.speech", { dir: "auto" }, text ? marked(text, match) : h("i.muted", "nothing")),
  ]);
  const attach = h("a.writes", { href: recordingHref(recording, { t: start }) }, "Attach some to hear it.");
  return h(
    "div.stack.explanation",
    h("h3", "What each recognizer heard"),
    h("dl.heard", heard),
    h("h3", "The path through their phonemes"),
    h("div.network", { tabindex: 0, role: "group", "aria-label": "Confusion network" }, networkDrawing(explained)),
    h(
      "p.row.muted.legend",
      h("span.match", "same as the query"),
      h("span.substitute", "differs"),
      h("span.rival", "other arcs"),
      h("span", `ε is no sound · thicker is more votes · distance ${number(hit.distance, 2)}`),
    ),
    h("p.small", h("a", { href: ownHref }, "Link to this hit")),
    !hasMedia && h("p.muted", "This recording has no audio. ", attach),
  );
}
