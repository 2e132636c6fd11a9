// Colours for what is drawn on a canvas. None relies on telling red from green.

export const INK = "#22384f";
export const MUTED = "#5b6b7c";
export const RULE = "#e3e8ee";
export const ACTIVATES = "#2474b5";
export const REPRESSES = "#d9730d";
export const BATCHES = [ACTIVATES, "#e69f00", "#1c2430", "#cc79a7", "#7cc7f2", "#8a4b08"];
export const OTHER_BATCHES = "#b4bdc7";
export const FONT = "Helvetica Neue, Segoe UI, Arial, sans-serif";
