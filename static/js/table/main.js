// The table page: takes frames from the socket and from the answers to posts, newest only.

import { morph } from "../felt/morph.js";
import { showFelt } from "../felt/show.js";
import { listen } from "../felt/socket.js";
import { observe } from "../proof/witness.js";
import { onAnswer, whenAnswered } from "./actions.js";
import { setServerTime, showClocks } from "./clocks.js";
import { comment } from "./commentary.js";
import { keepingFocus } from "./keys.js";
import { $, words } from "./page.js";
import "../share.js";
import { playNews, playTurn } from "./sounds.js";
import { prepareSeed } from "./wager.js";

const OFFLINE_GRACE = 1000; // A quick reconnection is not worth a notice.
const CATCH_UP = 2000;
const title = document.title;
let viewer = words.viewer;
let answered = false; // Whether an answer has been shown since the socket was last lost.
let offlineTimer;

const version = () => Number($("felt").dataset.version);
const turn = () => "turn" in $("controls").dataset && $("felt").dataset.round;

function show(frame) {
  const hadTurn = turn();
  const prompt = $("prompt").textContent;
  setServerTime(frame.dataset.now);
  keepingFocus(() => morph($("controls"), frame.querySelector("#controls")));
  const news = keepingFocus(() => showFelt($("felt"), frame.querySelector("#felt")));
  morph($("purse"), frame.querySelector("#purse"));
  refresh();
  comment(news, prompt !== $("prompt").textContent);
  playNews(news);
  if (turn() && turn() !== hadTurn) playTurn(news.landed);
}

function refresh() {
  document.title = turn() ? `▶ ${words.yourTurn} · ${title}` : title;
  prepareSeed();
  showClocks();
  observe(whenAnswered);
}

function showIfNewer(frame) {
  // The same version comes again when only the balance has changed.
  if (Number(frame.dataset.at) >= version()) show(frame);
}

function feel(pulse) {
  setServerTime(pulse.dataset.now);
  if ($("watchers")) $("watchers").textContent = pulse.dataset.watchers;
  const at = Number(pulse.dataset.at);
  if (at > version()) setTimeout(() => at > version() && socket.reconnect(), CATCH_UP);
}

const socket = listen(words.socket, {
  message(fragment, isFirst) {
    const frame = fragment.getElementById("frame");
    const pulse = fragment.getElementById("pulse");
    if (frame && isFirst) {
      viewer = frame.dataset.viewer;
      // It may be older than the page, as after a backup is restored, and is still the truth;
      // unless the answer to a post has overtaken it, and the socket is about to follow.
      if (answered) showIfNewer(frame);
      else show(frame);
    } else if (frame) showIfNewer(frame);
    if (pulse) feel(pulse);
  },
  state(online) {
    $("dock").dataset.online = online;
    answered &&= online;
    if (online) {
      offlineTimer = clearTimeout(offlineTimer);
      $("offline").hidden = true;
    } else offlineTimer ??= setTimeout(() => ($("offline").hidden = false), OFFLINE_GRACE);
  },
});

onAnswer((frame) => {
  if (frame.dataset.viewer !== viewer) {
    // A socket keeps the identity that it opened with.
    viewer = frame.dataset.viewer;
    socket.reconnect();
  }
  if (Number(frame.dataset.at) >= version()) answered = true;
  showIfNewer(frame);
});

setServerTime(words.now);
refresh();
