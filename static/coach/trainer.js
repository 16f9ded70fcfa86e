// Answering by key, and saying so when a request fails.

import "../js/keys.js";
import { rememberCheckbox } from "../js/preferences.js";

document.getElementById("keys-choice").hidden = false;
rememberCheckbox(document.getElementById("use-keys"), "trainer-keys");

// Swapped forms are wired up at once, or a quick key would send one as a whole page.
htmx.config.defaultSettleDelay = 0;
document.addEventListener("htmx:afterRequest", (event) => {
  document.getElementById("trouble").hidden = Boolean(event.detail.successful);
});
