// Shows the view that the URL names.

import { acceptDrops } from "./add/files.js";
import { addView, receive } from "./add/view.js";
import { go, here, navigations } from "./address.js";
import { requests } from "./api.js";
import { fill } from "./dom.js";
import { onKey } from "./keys.js";
import { lexiconView } from "./lexicon.js";
import { listView } from "./recordings/list.js";
import { recordingView } from "./recordings/view.js";
import { searchView } from "./search/view.js";
import { readSession, session, signInView } from "./session.js";
import { sizeView } from "./size.js";
import { topicsView } from "./topics.js";

const VIEWS = new Map([
  ["search", { make: searchView, title: ({ q }) => q }],
  ["recordings", { make: listView, title: () => "Recordings" }],
  ["recording", { make: recordingView, title: ({ id }) => id }],
  ["topics", { make: topicsView, title: () => "Topics" }],
  ["lexicon", { make: lexiconView, title: () => "Lexicon" }],
  ["size", { make: sizeView, title: () => "Size" }],
  ["add", { make: addView, title: () => "Add files" }],
  ["key", { make: signInView, title: () => "Sign in" }],
]);

const main = document.querySelector("main");
// Kept so that Back returns to the same place in a long list of hits.
let lastSearch = null;

function nameOfView({ view }) {
  if (!session.can_read || (view === "add" && !session.can_write)) return "key";
  return VIEWS.has(view) ? view : "search";
}

function show({ isReturn = false } = {}) {
  const values = here();
  const name = nameOfView(values);
  const { make, title } = VIEWS.get(name);
  const kept = isReturn && name === "search" && lastSearch?.url === location.href ? lastSearch : null;
  const view = kept?.view ?? make(values);
  if (lastSearch?.view.isConnected) lastSearch.top = scrollY;
  if (name === "search") lastSearch = kept ?? { url: location.href, view, top: 0 };
  fill(main, view);
  document.title = [title(values), "saidwhen"].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll("[data-views]")) {
    link.ariaCurrent = link.dataset.views.split(" ").includes(name) ? "page" : null;
  }
  // On a phone, focus would raise the keyboard over the results.
  const field = matchMedia("(pointer: coarse)").matches ? null : main.querySelector("[data-focus]");
  (kept?.view.querySelector(".current .hear") ?? field ?? main).focus({ preventScroll: true });
  scrollTo(0, kept?.top ?? 0);
}

function followLink(event) {
  const link = event.target.closest("a[href]:not([download])");
  if (link?.pathname !== location.pathname || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(link.href);
}

/** The first click of a double click may put another control under the second, such as the next row's Forget. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button:not(.round), .primary:not(.round)")) return;
  event.preventDefault();
  event.stopPropagation();
}

history.scrollRestoration = "manual";
await readSession();
document.addEventListener("click", ignoreSecondClick, { capture: true });
document.addEventListener("click", followLink);
document.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("keydown", onKey);
navigations.addEventListener("navigate", () => show());
addEventListener("popstate", () => show({ isReturn: true }));
requests.addEventListener("write", () => (lastSearch = null));
acceptDrops(receive);
show();
