// What stands around the search box before there is a search.

import { dropZone } from "../add/files.js";
import { receive } from "../add/view.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { count, duration } from "../format.js";
import { command, later } from "../parts.js";

const TIPS = [
  ["Spell it your way", "It searches by sound, so a name is found even where every transcript got it wrong."],
  ["Or say how it sounds", ["Phonemes go between slashes: ", h("code", "/SH AH V AO N/"), " finds Siobhan."]],
  ["Then listen", "Click a hit to hear it, and open it to see what each recognizer wrote."],
];

export function welcome(box, scopes) {
  const search = h("div", h("h1", "Find where it was ", h("mark", "said")), box, scopes);
  const below = later(async () => {
    const { total, seconds } = await get("page/recordings", { limit: 0 });
    search.hidden = !total;
    if (!total) return firstSteps();
    const holdings = h("a", { href: "?view=recordings" }, count(total, "recording"));
    const tips = TIPS.map(([title, text]) => h("section", h("h2", title), h("p.muted", text)));
    return [h("p.muted.holdings", holdings, ` with ${duration(seconds)} of speech`), h("div.small.tips", tips)];
  });
  return [search, below];
}

function firstSteps() {
  return h(
    "div.stack.first-steps",
    h("h1", "Start with a ", h("mark", "recording")),
    h("p.muted", "This archive is empty. Add audio, or what a speech recognizer wrote, and search it by sound."),
    h("div.writes", dropZone(receive)),
    h("p.muted", "From a terminal, give it a folder for each recognizer. Two or more find more than one."),
    command("saidwhen index whisper/ aws/"),
    h("p.muted", "If you have only audio, it is transcribed."),
    command("saidwhen index talk.mp3"),
  );
}
