// Fetches what a socket would bring, for as long as the socket is down.

const PAUSE = 100;
const RETRY = 3000;
const PATIENCE = 12_000; // The server answers within about five seconds.

const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time));

/** Returns the function that stops it. `address` gives the socket's address as it is now. */
export function poll(address, { message, state }) {
  let request;
  let known = "";
  let stopped = false;

  async function ask() {
    const url = address();
    url.pathname = url.pathname.replace("/ws/", "/poll/");
    url.searchParams.set("known", known);
    request = new AbortController();
    const timer = setTimeout(() => request.abort(), PATIENCE);
    try {
      const answer = await fetch(url, { signal: request.signal });
      // The page itself then says why the room may no longer be watched.
      if (answer.headers.get("X-Refusal") === "not_invited") location.reload();
      // A proxy's own page has no such header.
      const tag = answer.headers.get("X-Frame");
      return answer.ok && tag !== null && { tag, html: await answer.text() };
    } catch {
      return null;
    } finally {
      clearTimeout(timer);
    }
  }

  (async () => {
    while (!stopped) {
      const news = await ask();
      if (stopped) return;
      const isFirst = !known;
      known = news ? news.tag || known : "";
      if (!news || isFirst) state(Boolean(news));
      if (news) message(news.html, isFirst);
      await sleep(news ? PAUSE : RETRY * (0.5 + Math.random()));
    }
  })();

  return () => {
    stopped = true;
    request.abort();
  };
}
