// What the table's modules share.

export const $ = (id) => document.getElementById(id);

/** Translated words and other values from the template. */
export const words = $("dock").dataset;

export const mySeat = () => Number($("controls").dataset.seat);
