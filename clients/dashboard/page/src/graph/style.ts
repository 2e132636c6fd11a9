import type { StylesheetJson } from "cytoscape";

import { ACTIVATES, FONT, INK, REPRESSES } from "../palette";

const HIGHLIGHT = "#ffd84d";
const BESIDE = { "text-valign": "center", "text-margin-y": 0 } as const;

export const GRAPH_STYLE: StylesheetJson = [
  {
    selector: "node",
    style: {
      label: "data(id)",
      width: 10,
      height: 10,
      "background-color": "#fff",
      "border-width": 1.5,
      "border-color": "#7d8c9c",
      color: "#46586b",
      "font-family": FONT,
      "font-size": 12,
      "min-zoomed-font-size": 8,
      "text-valign": "bottom",
      "text-margin-y": 3,
      "text-outline-color": "#fff",
      "text-outline-width": 2,
      "text-wrap": "ellipsis",
      "text-max-width": "130px",
      "underlay-shape": "ellipse",
    },
  },
  {
    selector: "node[?regulates]",
    style: {
      width: "data(size)",
      height: "data(size)",
      "background-color": INK,
      "border-width": 0,
      color: INK,
      "font-weight": "bold",
      "font-size": "data(font)",
      "text-max-width": "300px",
      "z-index": 1,
    },
  },
  { selector: 'node[side="above"]', style: { "text-valign": "top", "text-margin-y": -3 } },
  {
    selector: 'node[side="left"]',
    style: { ...BESIDE, "text-halign": "left", "text-margin-x": -5 },
  },
  {
    selector: 'node[side="right"]',
    style: { ...BESIDE, "text-halign": "right", "text-margin-x": 5 },
  },
  {
    selector: "edge",
    style: {
      width: "data(width)",
      "curve-style": "bezier",
      "control-point-step-size": 18,
      "line-color": ACTIVATES,
      "target-arrow-color": ACTIVATES,
      "target-arrow-shape": "triangle",
      "target-distance-from-node": 2,
      "arrow-scale": 0.8,
    },
  },
  {
    selector: "edge[?represses]",
    style: {
      "line-color": REPRESSES,
      "target-arrow-color": REPRESSES,
      "target-arrow-shape": "tee",
    },
  },
  { selector: "edge[?inward]", style: { "target-distance-from-node": 56 } },
  { selector: "edge[?outward]", style: { "source-distance-from-node": 44 } },
  { selector: "edge[?faint]", style: { "line-style": "dashed", opacity: 0.7 } },
  {
    selector: ".new, .chosen",
    style: { "underlay-color": HIGHLIGHT, "underlay-opacity": 0.35, "underlay-padding": 5 },
  },
  { selector: ".chosen", style: { "underlay-opacity": 0.8, "underlay-padding": 7 } },
];
