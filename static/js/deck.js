// The four-colour deck, on every page that shows a card.

import { preference } from "./preferences.js";

const fourColours = preference("four-colours", false);
const box = document.getElementById("four-colours");
const show = () => document.documentElement.classList.toggle("four-colours", fourColours.get());

show();
if (box) {
  box.checked = fourColours.get();
  box.parentElement.hidden = false;
  box.addEventListener("change", () => {
    fourColours.set(box.checked);
    show();
  });
}
