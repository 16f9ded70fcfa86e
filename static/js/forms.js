// A second press does not send a form again while the first is on its way.
// The wait is short, since a stopped or failed request leaves the page in place and tells no one.
const WAIT = 4000;
let sent = null;

// On the window, so that htmx and the page's own scripts have had their say.
addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp: at } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (sent?.form === form && sent.submitter === submitter && at - sent.at < WAIT) {
    event.preventDefault();
  } else {
    sent = { form, submitter, at };
  }
});

for (const type of ["input", "pageshow"]) addEventListener(type, () => (sent = null));
