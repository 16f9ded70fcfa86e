// Fills in each house edge in a list or a choice that was still being calculated.

const word = document.querySelector("[data-calculating]").dataset.calculating;
const places = (page) => [...page.querySelectorAll("main td, main option")];

async function fillIn() {
  const old = places(document);
  if (!old.some((place) => place.textContent.includes(word))) return;
  await new Promise((resolve) => setTimeout(resolve, 2000));
  const html = await fetch(location.href).then((answer) => answer.text(), () => "");
  const fresh = places(new DOMParser().parseFromString(html, "text/html"));
  // With a row more or less, they no longer pair up.
  if (html && fresh.length !== old.length) return;
  fresh.forEach((place, at) => {
    if (old[at].textContent.includes(word)) old[at].replaceChildren(...place.childNodes);
  });
  fillIn();
}

fillIn();
