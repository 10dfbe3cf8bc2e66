// A confusion network, drawn with the matched path along its middle and the query above.

import { svg } from "../dom.js";

const LANE = 27;
const MARGIN = 52;
const QUERY_Y = 18;
const CHARACTER_WIDTH = 7.5;
const MISSING_GAP = 14;
const MARGIN_BINS = 2;

const widthOf = (text) => CHARACTER_WIDTH * text.length;
const nameOf = ({ symbol }) => symbol.replaceAll("_", " ") || "ε";

/** The arc that was taken comes first, and then those with most votes. */
const ranked = (arcs) => arcs.toSorted((a, b) => b.taken - a.taken || b.recognizers.length - a.recognizers.length);

/** 0, 1, -1, 2, -2 and so on. */
const laneOf = (rank) => (rank % 2 ? (rank + 1) / 2 : -rank / 2);

const isMatched = ({ step }) => step !== "outside";

export function networkDrawing({ bins: all, missing, phonemes }) {
  const first = Math.max(0, all.findIndex(isMatched) - MARGIN_BINS);
  const bins = all.slice(first, all.findLastIndex(isMatched) + 1 + MARGIN_BINS);
  const most = Math.max(1, ...bins.map(({ arcs }) => arcs.length));
  const voters = new Set(bins.flatMap(({ arcs }) => arcs.flatMap(({ recognizers }) => recognizers))).size;
  const middle = QUERY_Y + 36 + LANE * Math.floor((most - 1) / 2);
  const [shapes, nodes] = [[], new Set([MARGIN])];
  let x = MARGIN;

  function advance(width, draw) {
    shapes.push(draw(x, width));
    nodes.add((x += width));
  }

  const addMissing = (phoneme) =>
    advance(widthOf(phoneme) + MISSING_GAP, (left, width) => missingShape(phoneme, left, width, middle));
  // Phonemes that are missing at the end belong after the last matched bin, before the margin.
  const last = bins.findLastIndex(isMatched);
  bins.forEach((bin, position) => {
    bin.missing.forEach(addMissing);
    const widest = Math.max(widthOf("AA"), widthOf(bin.query ?? ""), ...bin.arcs.map((arc) => widthOf(nameOf(arc))));
    advance(widest + 27, (left, width) => binShape(bin, left, width, middle, voters));
    if (position === last) missing.forEach(addMissing);
  });

  const [width, height] = [x + 8, middle + LANE * Math.floor(most / 2) + 16];
  const path = bins.flatMap(({ arcs }) => arcs.filter(({ taken, symbol }) => taken && symbol).map(nameOf)).join(" ");
  return svg(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${phonemes} matched ${path}` },
    svg("text.caption", { x: 0, y: QUERY_Y }, "query"),
    svg("text.caption", { x: 0, y: middle }, "heard"),
    shapes,
    [...nodes].map((cx) => svg("circle", { cx, cy: middle, r: 3 })),
  );
}

function binShape({ arcs, query, step }, left, width, middle, voters) {
  const shapes = ranked(arcs).map((arc, rank) => arcShape(arc, left, width, middle, LANE * laneOf(rank), voters));
  const asked = query && svg("text.asked", { x: left + width / 2, y: QUERY_Y }, query);
  return svg(`g.${step}`, asked, shapes.toReversed());
}

function arcShape(arc, left, width, middle, drop, voters) {
  const [centre, y, name] = [left + width / 2, middle + drop, nameOf(arc)];
  const labelWidth = widthOf(name) + 8;
  return svg(
    arc.taken ? "g.arc.taken" : "g.arc",
    svg("title", `${name}: ${arc.recognizers.join(", ")}`),
    svg("path", {
      d: `M${left} ${middle}Q${left + 3} ${y} ${centre} ${y}T${left + width} ${middle}`,
      "stroke-width": 0.6 + (2.6 * arc.recognizers.length) / (voters || 1),
    }),
    svg("rect", { x: centre - labelWidth / 2, y: y - 10, width: labelWidth, height: 20, rx: 6 }),
    svg("text", { x: centre, y }, name),
  );
}

function missingShape(phoneme, left, width, middle) {
  return svg(
    "g.missing",
    svg("title", `${phoneme}: no recognizer heard it`),
    svg("text.asked", { x: left + width / 2, y: QUERY_Y }, phoneme),
    svg("path", { d: `M${left} ${middle}h${width}` }),
  );
}
