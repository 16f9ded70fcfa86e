// Keeps the list of tables current, and plays the featured table on the page.

import { morph } from "./felt/morph.js";
import { showFelt } from "./felt/show.js";
import { listen } from "./felt/socket.js";

const featured = document.getElementById("featured");
const address = new URL(`/ws/tables/${featured?.dataset.slug}/?felt=1`, location.href);
const watching =
  featured &&
  listen(address, {
    message(fragment) {
      const felt = fragment.querySelector("#felt");
      if (felt) showFelt(document.getElementById("felt"), felt);
    },
  });

function feature({ featured: slug, name }) {
  if (!featured || !slug) return;
  document.getElementById("featured-name").textContent = name;
  document.getElementById("featured-link").href = `/tables/${slug}/`;
  if (slug === featured.dataset.slug) return;
  featured.dataset.slug = slug;
  address.pathname = `/ws/tables/${slug}/`;
  watching.reconnect();
}

listen("/ws/lobby/", {
  message(fragment) {
    const listing = fragment.querySelector("#listing");
    if (!listing) return;
    feature(listing.dataset);
    morph(document.getElementById("listing"), listing);
  },
  state(online) {
    document.getElementById("offline").hidden = online;
  },
});
