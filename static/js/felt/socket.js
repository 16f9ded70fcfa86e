// A WebSocket that comes back by itself after any close, and notices a silent connection.

const SILENCE = 12_000; // The server sends something about every five seconds.
const FIRST_RETRY = 250;
const LAST_RETRY = 4000;

export function listen(path, { message, state = () => {} }) {
  let socket, timer;
  let failures = 0;

  function drop() {
    clearTimeout(timer);
    if (!socket) return;
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    socket = null;
  }

  function retry() {
    drop();
    state(false);
    // Jitter keeps a restarted server from meeting every browser at once.
    const wait = Math.min(FIRST_RETRY * 2 ** failures++, LAST_RETRY);
    timer = setTimeout(connect, wait * (0.5 + Math.random() / 2));
  }

  function watch() {
    clearTimeout(timer);
    timer = setTimeout(retry, SILENCE);
  }

  function tellVisibility() {
    if (socket?.readyState === WebSocket.OPEN) socket.send(document.hidden ? "hidden" : "visible");
  }

  function connect() {
    drop();
    const address = new URL(path, location.href);
    address.protocol = address.protocol.replace("http", "ws");
    address.searchParams.set("lang", document.documentElement.lang);
    const hidden = document.hidden;
    if (hidden) address.searchParams.set("hidden", "1");
    let first = true;
    socket = new WebSocket(address);
    socket.onopen = () => hidden !== document.hidden && tellVisibility();
    socket.onclose = retry;
    socket.onmessage = ({ data }) => {
      const isFirst = first;
      first = false;
      failures = 0;
      watch();
      if (isFirst) state(true);
      message(data, isFirst);
    };
    watch();
  }

  document.addEventListener("visibilitychange", () => {
    if (!socket && !document.hidden) connect();
    else tellVisibility();
  });
  addEventListener("online", connect);
  addEventListener("offline", retry);
  addEventListener("pagehide", drop);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
  return { reconnect: connect };
}
