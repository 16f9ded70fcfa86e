// The htmx extension by which every frame enters a page, whether it answers a post or is pushed.
// It drops a frame that is older than the one on show, and morphs each part into its namesake.

import { morph } from "./morph.js";
import { showFelt } from "./show.js";

function swap(target, fragment) {
  const frame = fragment.getElementById("frame");
  const pulse = fragment.getElementById("pulse");
  // The same version comes again when only the balance has changed.
  const fresh = Boolean(frame) && !(Number(frame.dataset.at) < Number(target.dataset.at));
  const detail = { frame: frame?.dataset, pulse: pulse?.dataset, fresh };
  if (fresh) {
    htmx.trigger(target, "frames:before", detail);
    target.dataset.at = frame.dataset.at;
    // The felt goes last, because its effects ask the controls whose seat is whose.
    frame.replaceWith(...[...frame.children].reverse());
  }
  const shown = [];
  for (const part of [...fragment.children]) {
    const old = document.getElementById(part.id);
    // An answer with no refusal leaves the last one to be read.
    if (!old || part.dataset.refusal === "") continue;
    if (part.id === "felt") detail.news = showFelt(old, part);
    else morph(old, part);
    shown.push(old);
  }
  htmx.trigger(target, "frames:after", detail);
  return shown;
}

htmx.defineExtension("frames", {
  handleSwap(style, target, fragment) {
    try {
      return style === "morph" && swap(target, fragment);
    } catch (error) {
      reportError(error);
      return []; // Or htmx would put the whole frame inside the target.
    }
  },
});

// Until this has loaded, htmx must leave the forms to post as whole pages.
document.querySelector('[hx-ext="frames"]').removeAttribute("hx-disable");

export function push(target, html) {
  htmx.swap(target, html, { swapStyle: "morph" }, { contextElement: target });
}

/** The next frame is shown whatever its version. */
export function forgetVersion(target) {
  delete target.dataset.at;
}
