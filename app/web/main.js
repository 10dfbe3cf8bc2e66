// Shows the view that the URL names.

import { acceptDrops } from "./add/files.js";
import { addView, receive } from "./add/view.js";
import { go, here, keepPlace, navigations, place } from "./address.js";
import { fill } from "./dom.js";
import { onKey } from "./keys.js";
import { lexiconView } from "./lexicon.js";
import { marksView } from "./marks.js";
import { loaded } from "./parts.js";
import { listView } from "./recordings/list.js";
import { recordingView } from "./recordings/view.js";
import { searchView } from "./search/view.js";
import { readSession, session, signInView } from "./session.js";
import { sizeView } from "./size.js";
import { topicsView } from "./topics.js";
import { unknownWordsView } from "./unknown-words.js";
import { showUnread, watchlistsView } from "./watchlists.js";

const VIEWS = new Map([
  ["search", { make: searchView, title: ({ q }) => q }],
  ["recordings", { make: listView, title: () => "Recordings" }],
  ["recording", { make: recordingView, title: ({ id }) => id }],
  ["topics", { make: topicsView, title: () => "Topics" }],
  ["lexicon", { make: lexiconView, title: () => "Lexicon" }],
  ["marks", { make: marksView, title: () => "Marks" }],
  ["watchlists", { make: watchlistsView, title: ({ name }) => name ?? "Watchlists" }],
  ["unknown-words", { make: unknownWordsView, title: () => "Unknown words" }],
  ["size", { make: sizeView, title: () => "Size" }],
  ["add", { make: addView, title: () => "Add files" }],
  ["key", { make: signInView, title: () => "Sign in" }],
]);

const main = document.querySelector("main");
const SCROLL_MILLISECONDS = 100;
// Until a view has loaded and scrolled, the scroll position is not the user's.
let shown = null;
let scrolling = null;

function nameOfView({ view }) {
  if (!session.can_read || (view === "add" && !session.can_write)) return "key";
  return VIEWS.has(view) ? view : "search";
}

async function show() {
  const [values, { top }] = [here(), place()];
  const name = nameOfView(values);
  const { make, title } = VIEWS.get(name);
  shown = null;
  const view = make(values);
  fill(main, view);
  document.title = [title(values), "saidwhen"].filter(Boolean).join(" · ");
  for (const link of document.querySelectorAll("[data-views]")) {
    link.ariaCurrent = link.dataset.views.split(" ").includes(name) ? "page" : null;
  }
  // On a phone, focus would raise the keyboard over the results.
  const field = matchMedia("(pointer: coarse)").matches ? null : main.querySelector("[data-focus]");
  (field ?? main).focus({ preventScroll: true });
  scrollTo(0, 0);
  showUnread();
  await loaded();
  if (!view.isConnected) return;
  if (document.activeElement === main) view.querySelector(".current .hear")?.focus({ preventScroll: true });
  if (top === undefined) bringIntoView(view.querySelector(".sought, .hit.current"));
  else scrollTo(0, top);
  shown = view;
}

function bringIntoView(element) {
  if (element?.getBoundingClientRect().top > 0.8 * innerHeight) element.scrollIntoView({ block: "center" });
}

function onScroll() {
  const view = shown;
  clearTimeout(scrolling);
  scrolling = setTimeout(() => view && view === shown && keepPlace({ top: scrollY }), SCROLL_MILLISECONDS);
}

function followLink(event) {
  const link = event.target.closest("a[href]:not([download], [target])");
  const url = link && new URL(link.getAttribute("href"), location.href);
  const isOurs = url?.origin === location.origin && url.pathname === location.pathname;
  if (!isOurs || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  go(url);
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
navigations.addEventListener("navigate", show);
addEventListener("popstate", show);
addEventListener("scroll", onScroll);
addEventListener("beforeunload", () => shown && keepPlace({ top: scrollY }));
acceptDrops(receive);
show();
