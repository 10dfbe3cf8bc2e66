import { svg } from "./dom.js";

const PATHS = {
  search: "M11 4a7 7 0 1 0 0 14a7 7 0 0 0 0-14M16 16l5 5",
  play: "M8.5 5.5v13l10.5-6.5z",
  pause: "M8 6h2v12H8zM14 6h2v12h-2z",
  silent: "M4 9.5h3l5-4v13l-5-4H4zM16 9.5l5 5M21 9.5l-5 5",
  replay: "M5 12a7 7 0 1 0 2.5-5.4L5 9M5 4.5V9h4.5",
  close: "M6 6l12 12M18 6L6 18",
  right: "M5 12.5l4.5 4.5L19 7.5",
  wrong: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  down: "M6 9.5l6 6l6-6",
  download: "M12 4v11M7.5 11l4.5 4.5l4.5-4.5M5 20h14",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21",
  upload: "M12 16V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
};

export const icon = (name) =>
  svg(`svg.icon.${name}-icon`, { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
