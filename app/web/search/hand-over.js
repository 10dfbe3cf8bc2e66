// The hits as a report, as clips or as a reel, to give to somebody else.

import { query } from "../address.js";
import { requests } from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { guarded } from "../parts.js";
import { inOwnWords } from "../wording.js";

// The service cuts no more at once.
const MOST_CLIPS = 100;

/** Fetched and not linked to, so that a refusal can be shown in words. It gives the reply's headers. */
async function save(url) {
  const reply = await fetch(url).catch(() => Promise.reject(new Error("The server can't be reached.")));
  if (!reply.ok) {
    if (reply.status === 401) requests.dispatchEvent(new Event("unauthorized"));
    const { detail = `The server answered with status ${reply.status}.` } = await reply.json().catch(() => ({}));
    throw new Error(inOwnWords(detail, reply.status));
  }
  const [, download] = reply.headers.get("Content-Disposition").match(/filename="(.*)"/);
  const href = URL.createObjectURL(await reply.blob());
  h("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return reply.headers;
}

function outcome(headers) {
  const [leftOut, approximate] = ["Left-Out", "Approximate"].map((name) => Number(headers.get(`Clips-${name}`)));
  return [
    "Saved.",
    leftOut > 0 && ` Left out, with no audio or video to cut: ${count(leftOut, "hit")}.`,
    approximate > 0 && ` Cut at an estimated time: ${count(approximate, "hit")}.`,
  ];
}

export function handOver(asked, result) {
  const notes = h("div.small", { role: "status" });
  const choice = (name, about, path, values) => {
    const onclick = guarded(notes, async () => {
      fill(notes, h("p.muted", "Preparing…"));
      fill(notes, h("p", outcome(await save(path + query({ ...asked, ...values })))));
    });
    return h("button.quiet", { onclick }, h("b", name), h("span.muted.small", about));
  };
  const which = result.total > MOST_CLIPS ? `the first ${MOST_CLIPS} hits` : "the hits";
  const choices = h(
    "div.card.stack",
    choice("Report", "One HTML file, to send or print", "search", { format: "html" }),
    choice("Clips", `A zip of ${which}, a file each`, "clips", { limit: MOST_CLIPS }),
    choice("Reel", `One file that plays ${which}`, "clips", { limit: MOST_CLIPS, reel: true }),
    notes,
  );
  const summary = h("summary.button", "Hand over", icon("down"));
  const onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    summary.focus();
  };
  const menu = h("details.hand-over", { onkeydown }, summary, choices);
  return menu;
}
