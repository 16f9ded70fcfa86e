// Whether anyone is at this page. Bots play, and pages ask for news, only while someone is.

const PATIENCE = 10 * 60_000;
let timer;
let touched = true;

export const isAttended = () => touched && !document.hidden;

const tell = () => document.dispatchEvent(new Event("attention"));

function note(isTouched) {
  if (isTouched) {
    clearTimeout(timer);
    timer = setTimeout(note, PATIENCE, false);
  }
  if (touched === isTouched) return;
  touched = isTouched;
  document.documentElement.toggleAttribute("data-unattended", !touched);
  tell();
}

for (const kind of ["pointerdown", "pointermove", "keydown", "wheel", "focus"]) {
  addEventListener(kind, () => note(true), { passive: true });
}
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) note(true);
  tell();
});
note(true);
