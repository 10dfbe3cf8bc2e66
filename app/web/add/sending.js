// Sending one group of files. Its state goes from `ready` by `sending` to `done`, `asking`, `conflict` or `failed`.
// It is `partial` if some files failed or its id picked one of a file's several recordings, and `held` if it is audio
// that waits for its transcript.

import { resource, send, summaryOf } from "../api.js";
import { inOwnWords } from "../wording.js";
import { unused } from "./grouping.js";
import { listen, secondListener } from "./jobs.js";
import { questionBefore } from "./losses.js";

const BUSY_TRIES = 20;
const BUSY_MILLISECONDS = 2000;
const HOLDS_SEVERAL = / holds [\d,]+ recordings, such as /;
const HELD = "It waits for its transcript, since this service has no recognizer installed. Drop that here too.";

export const chosenIn = (group) => [...group.transcripts, group.media].filter((file) => file?.isChosen);

export const hasOtherRecordings = ({ leftOut }) => leftOut.some(({ reason }) => reason.startsWith("its recording"));

/** Two files that claim one recognizer's name are in conflict too, but replacing would not settle that. */
const isConflict = ({ status, detail }) => status === 409 && detail.includes("--replace");

/** `report` hears of each change. `isAgreed` says that the user has agreed to what the card now asks. */
export async function sendGroup(group, listeners, report, isAgreed) {
  const update = (changes) => report(Object.assign(group, changes));
  const [replace, agreedTo] = [isAgreed && group.state === "conflict", isAgreed && group.message];
  update({ state: "sending", message: "Uploading…", progress: 0, indexed: [], leftOut: [], attached: null });
  Object.assign(group, { job: null, failures: [] });
  let id = group.recording.trim();
  // An id that only the file's name suggested yields to the recordings that the file names.
  const isWrongGuess = (message) => id && group.recording === group.suggested && HOLDS_SEVERAL.test(message);
  const sendWithoutId = () => sendGroup(Object.assign(group, { recording: "" }), listeners, report, false);
  try {
    const stored = id && (await summaryOf(id));
    const files = group.transcripts.filter(({ isChosen }) => isChosen);
    const transcripts = named(files, stored?.recognizers ?? []);
    const [language, media] = [group.language, group.media?.isChosen && group.media];
    if (!id && !files.length) throw new Error("Name the recording that this belongs to.");
    if (!files.length && !stored && !listeners.recognizers.length) return update({ state: "held", message: HELD });
    const question = !replace && (await questionBefore({ id, language, transcripts, media }, stored));
    if (question && question !== agreedTo) return update({ state: "asking", message: question });
    if (files.length) {
      const onProgress = (share) => update(share < 1 ? { progress: share } : { message: "Indexing…", progress: null });
      const fields = await form({ recording: id, language, replace, partial: true }, transcripts);
      const reply = await patiently(() => send("POST", "index", fields, onProgress));
      // If they are sent again, it must be under the same names.
      files.forEach((file, position) => (file.recognizer = transcripts[position].recognizer));
      if (reply.failed.some(({ detail }) => isWrongGuess(detail))) return sendWithoutId();
      const { conflicts, failures = [] } = Object.groupBy(reply.failed, (it) => (isConflict(it) ? "conflicts" : "failures"));
      update({ indexed: [reply, ...reply.others], leftOut: reply.skipped, failures });
      // The audio waits for the answer, since it may be of the speech that was refused.
      if (conflicts) return update({ state: "conflict", message: conflicts.map((it) => inOwnWords(it.detail)).join("\n") });
      id ||= reply.others.length ? media?.recording : reply.recording;
    }
    if (media) {
      const file = await media.open();
      if (!file.size) throw new Error(`${media.path} is empty.`);
      update({ message: `Uploading ${media.path}…`, progress: 0 });
      const onProgress = (progress) => update({ progress });
      if (!files.length && !stored) {
        group.job = await patiently(() => listen(id, language ? { language } : {}, file, onProgress));
      } else {
        await patiently(() => send("PUT", resource("media", id), file, onProgress));
        group.attached = id;
        if (group.use) await patiently(() => listen(id, { recognizers: secondListener(listeners) }));
      }
    }
    update({ state: group.failures.length || hasOtherRecordings(group) ? "partial" : "done", message: "" });
  } catch (error) {
    if (isWrongGuess(error.message)) return sendWithoutId();
    update({ state: error.status === 409 ? "conflict" : "failed", message: error.message });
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
  for (const transcript of transcripts) {
    // By its path, so that a message tells apart two files of one name.
    for (const { open, path } of [transcript, ...transcript.sides]) fields.append(transcript.recognizer, await open(), path);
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
