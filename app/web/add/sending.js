// Sending one group of files. Its state goes from `ready` by `sending` to `done`, `asking`, `conflict` or `failed`,
// or to `partial` if its id picked one of a file's several recordings.

import { resource, send, summaryOf } from "../api.js";
import { unused } from "./grouping.js";
import { listen, secondListener } from "./jobs.js";
import { questionBefore } from "./losses.js";

const BUSY_TRIES = 20;
const BUSY_MILLISECONDS = 2000;

export const chosenIn = (group) => [...group.transcripts, group.media].filter((file) => file?.isChosen);

/** `report` hears of each change. `isAgreed` says that the user has agreed to what the card now asks. */
export async function sendGroup(group, listeners, report, isAgreed) {
  const update = (changes) => report(Object.assign(group, changes));
  const [replace, agreedTo] = [isAgreed && group.state === "conflict", isAgreed && group.message];
  update({ state: "sending", message: "Uploading…", progress: 0, indexed: [], leftOut: [], attached: null });
  group.isQueued = false;
  try {
    let id = group.recording.trim();
    const stored = id && (await summaryOf(id));
    const files = group.transcripts.filter(({ isChosen }) => isChosen);
    const transcripts = named(files, stored?.recognizers ?? []);
    const [language, media] = [group.language, group.media?.isChosen && group.media];
    if (!id && !files.length) throw new Error("Name the recording that this belongs to.");
    const question = !replace && (await questionBefore({ id, language, transcripts, media }, stored));
    if (question && question !== agreedTo) return update({ state: "asking", message: question });
    if (files.length) {
      const onProgress = (share) => update(share < 1 ? { progress: share } : { message: "Indexing…", progress: null });
      const fields = await form({ recording: id, language, replace }, transcripts);
      const reply = await patiently(() => send("POST", "index", fields, onProgress));
      // If they are sent again, it must be under the same names.
      files.forEach((file, position) => (file.recognizer = transcripts[position].recognizer));
      update({ indexed: [reply, ...reply.others], leftOut: reply.skipped });
      id ||= reply.others.length ? media?.recording : reply.recording;
    }
    if (media) {
      const file = await media.open();
      if (!file.size) throw new Error(`${file.name} is empty.`);
      update({ message: `Uploading ${file.name}…`, progress: 0 });
      const onProgress = (progress) => update({ progress });
      if (!files.length && !stored && listeners.recognizers.length) {
        await patiently(() => listen(id, language ? { language } : {}, file, onProgress));
        group.isQueued = true;
      } else {
        await patiently(() => send("PUT", resource("media", id), file, onProgress));
        group.attached = id;
        if (group.use) await patiently(() => listen(id, { recognizers: secondListener(listeners) }));
      }
    }
    const isPartial = group.leftOut.some(({ reason }) => reason.startsWith("its recording"));
    update({ state: isPartial ? "partial" : "done", message: "" });
  } catch (error) {
    const isUnheard = error.status === 404 && !listeners.recognizers.length;
    const advice = isUnheard ? " Add its transcript too: this service has no recognizer installed." : "";
    update({ state: error.status === 409 ? "conflict" : "failed", message: error.message + advice });
  }
}

/** A file with no recognizer gets a name that neither the recording nor another file has. */
function named(files, stored) {
  const taken = [...stored, ...files.map(({ recognizer }) => recognizer.trim())];
  return files.map((file) => {
    const recognizer = file.recognizer.trim() || unused("upload", taken);
    taken.push(recognizer);
    return { ...file, recognizer };
  });
}

async function form(choices, transcripts) {
  const fields = new FormData();
  for (const [name, value] of Object.entries(choices)) fields.append(name, value);
  for (const { recognizer, open, sides } of transcripts) {
    const files = await Promise.all([open(), ...sides.map((side) => side.open())]);
    for (const file of files) fields.append(recognizer, file, file.name);
  }
  return fields;
}

async function patiently(request) {
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (error.status !== 429 || tries === BUSY_TRIES) throw error;
      await new Promise((resolve) => setTimeout(resolve, BUSY_MILLISECONDS));
    }
  }
}
