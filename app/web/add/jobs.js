// The audio that the service is transcribing. Its jobs go on when the page is closed.

import { get, requests, resource, send } from "../api.js";
import { fill, h } from "../dom.js";
import { clock } from "../format.js";
import { announce, guarded, recordingLink } from "../parts.js";
import { inOwnWords } from "../wording.js";

const POLL_MILLISECONDS = 1000;
const LATEST = 20;

const list = h("ul.stack.groups.jobs");
// Those that this page has seen under way, each with its row. They stay when they end.
const rows = new Map();
let timer = null;

const isUnderWay = ({ state }) => state === "waiting" || state === "running";

export function jobList() {
  poll();
  return list;
}

/** Have the service hear `file` or, without one, the recording's own media. Gives the job's id. */
export async function listen(id, values, file, onProgress) {
  const job = await send("POST", `${resource("audio", id)}?${new URLSearchParams(values)}`, file, onProgress);
  show(job);
  poll();
  return job.id;
}

export const cameToNothing = (job) => ["failed", "cancelled"].includes(rows.get(job)?.dataset.state);

/** The recognizer that adds most to a transcript, if the service has it. */
export const secondListener = ({ recognizers }) => ["ctc", "fragment"].find((name) => recognizers.includes(name));

async function poll() {
  clearTimeout(timer);
  const reply = await get("jobs").catch(() => null);
  const all = (reply?.jobs ?? []).filter(({ kind }) => kind === "transcribe");
  // A failure while the page was closed must still be seen, unless the recording was sent again.
  const latest = new Map(all.map((job) => [job.name, job]));
  const isMissed = (job) => job.state === "failed" && latest.get(job.name) === job && all.slice(-LATEST).includes(job);
  const jobs = all.filter((job) => isUnderWay(job) || rows.has(job.id) || isMissed(job));
  jobs.forEach(show);
  clearTimeout(timer);
  if (list.isConnected && (!reply || jobs.some(isUnderWay))) timer = setTimeout(poll, POLL_MILLISECONDS);
}

function show(job) {
  if (!rows.has(job.id)) rows.set(job.id, list.appendChild(h("li.card.small.group")));
  const row = rows.get(job.id);
  if (row.dataset.state !== job.state) {
    row.dataset.state = job.state;
    fill(row, isUnderWay(job) ? underWay(job) : ended(job));
    if (!isUnderWay(job)) announce(row.textContent);
    if (job.state === "done") requests.dispatchEvent(new Event("write"));
  }
  if (job.state === "running" && job.total) {
    row.querySelector("progress").value = job.done / job.total;
    fill(row.querySelector(".time"), `${clock(job.done)} of ${clock(job.total)}`);
  }
}

function underWay({ id, name, state }) {
  const notes = h("div");
  const onclick = guarded(notes, () => send("DELETE", resource("jobs", id)).then(poll));
  const line = h(
    "div.row.status",
    h("span", state === "waiting" ? "Waiting to transcribe " : "Transcribing ", h("b", name)),
    state === "running" && h("progress", { "aria-label": `Transcribing ${name}` }),
    h("span.time"),
    h("span.spacer"),
    h("button.quiet", { onclick, "aria-label": `Cancel ${name}` }, "Cancel"),
  );
  return [line, notes];
}

function ended({ name, state, error, skipped }) {
  const outcomes = {
    done: () => h("p.stored", "Transcribed ", recordingLink(name), "."),
    cancelled: () => h("p.muted", `Cancelled ${name}.`),
    failed: () => h("p.problem", { role: "alert" }, inOwnWords(error)),
  };
  return h("div.reports", outcomes[state](), skipped.map((reason) => h("p.left-out", `Note: ${inOwnWords(reason)}.`)));
}
