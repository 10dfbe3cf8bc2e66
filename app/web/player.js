// The bar at the foot of the page that plays a recording. It stays while views change.

import { query, recordingHref } from "./address.js";
import { resource } from "./api.js";
import { fill, h } from "./dom.js";
import { clock } from "./format.js";
import { icon } from "./icons.js";

const LEAD_SECONDS = 1.5;

// A video element plays audio too, and only the file knows which it is.
const media = h("video", { preload: "metadata", playsinline: true, hidden: true });
const button = (name, label, onclick) =>
  h("button.round.quiet", { "aria-label": label, title: label, onclick }, icon(name));
const playButton = h("button.round.primary", { onclick: toggle });
const title = h("a.title");
const time = h("span.time");
const failure = h("span.failure", { role: "alert" });
const slider = h("input", { type: "range", min: 0, step: 1, "aria-label": "Position", oninput: seek });
const player = h(
  "section.line.player",
  { "aria-label": "Player", hidden: true },
  media,
  playButton,
  button("replay", "Play again", replay),
  h("div.stack.small.track", h("div.row", title, failure, time), slider),
  button("close", "Close the player", stop),
);
document.body.append(player);

// By recording: the version that was first played, and any that has replaced it.
const [firstVersions, versions] = [new Map(), new Map()];
let clip = null;
let stopAt = Infinity;

/** Play from `start`. With an `end`, pause there. `owner` is an element that has the class `playing` meanwhile. */
export function play(recording, start, end = Infinity, owner = null) {
  clip?.owner?.classList.remove("playing");
  if (clip?.recording !== recording || media.error) load(recording);
  clip = { recording, start, end, owner };
  fill(failure);
  fill(title, recording).href = recordingHref(recording, { t: start });
  player.hidden = false;
  media.currentTime = start;
  stopAt = end;
  resume();
  followReplacement(clip);
}

/** A browser keeps what it has played under its URL, so each version of a file gets a URL of its own. */
function load(recording) {
  media.src = resource("media", recording) + query({ version: versions.get(recording) });
  media.hidden = true;
}

async function followReplacement(own) {
  const { recording } = own;
  const reply = await fetch(resource("media", recording), { method: "HEAD" }).catch(() => null);
  const version = reply?.headers.get("ETag")?.replace(/\W/g, "");
  if (!firstVersions.has(recording) && version) firstVersions.set(recording, version);
  if (!version || version === (versions.get(recording) ?? firstVersions.get(recording))) return;
  versions.set(recording, version);
  if (clip !== own) return;
  load(recording);
  replay();
}

/** Play a hit with a little of the speech around it. */
export const playAround = ({ recording, start, end }, owner) =>
  play(recording, Math.max(0, start - LEAD_SECONDS), end + LEAD_SECONDS, owner);

export function toggle() {
  if (clip && media.paused) resume();
  else media.pause();
}

export const pause = () => media.pause();

export function replay() {
  if (clip) play(clip.recording, clip.start, clip.end, clip.owner);
}

export function stop() {
  clip?.owner?.classList.remove("playing");
  clip = null;
  media.removeAttribute("src");
  media.load();
  player.hidden = true;
}

/** Call `listener` with the recording and the time as it plays. */
export const onTime = (listener) =>
  media.addEventListener("timeupdate", () => listener(clip?.recording, media.currentTime));

function resume() {
  // It is rejected when the next hit interrupts it. Real failures come as the error event.
  media.play().catch(() => {});
  showState();
}

function seek() {
  stopAt = Infinity;
  media.currentTime = slider.valueAsNumber;
}

function showState() {
  const isPlaying = !media.paused && !media.error;
  fill(playButton, icon(isPlaying ? "pause" : "play")).ariaLabel = isPlaying ? "Pause" : "Play";
  clip?.owner?.classList.toggle("playing", isPlaying);
}

function showTime() {
  const length = Number.isFinite(media.duration) ? media.duration : media.currentTime;
  slider.max = length;
  slider.value = media.currentTime;
  slider.ariaValueText = clock(media.currentTime);
  fill(time, `${clock(media.currentTime)} / ${clock(length)}`);
  if (clip?.start > media.duration) fill(failure, "The attached file ends before this. Is it the right one?");
}

media.addEventListener("pause", showState);
media.addEventListener("play", showState);
media.addEventListener("loadedmetadata", () => {
  media.hidden = !media.videoWidth;
  showTime();
});
media.addEventListener("timeupdate", () => {
  showTime();
  if (media.currentTime < stopAt) return;
  stopAt = Infinity;
  media.pause();
});
media.addEventListener("error", () => {
  fill(failure, "The file is gone, or this browser can't play it. Every browser plays MP3 and WAV.");
  showState();
});
