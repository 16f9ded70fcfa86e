// The shuffle of docs/fairness.md, done again with Web Crypto.

const DECK = [..."SHDC"].flatMap((suit) => [..."A23456789JQK"].map((rank) => rank + suit));
const WORDS = 2 ** 32;

const bytesOf = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));

export async function commitmentOf(serverSeed) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytesOf(serverSeed)));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function* wordsOf(serverSeed, message) {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", bytesOf(serverSeed), hmac, false, ["sign"]);
  for (let n = 0; ; n++) {
    const text = new TextEncoder().encode(`${message}|${n}`);
    const block = new DataView(await crypto.subtle.sign("HMAC", key, text));
    for (let at = 0; at < block.byteLength; at += 4) yield block.getUint32(at);
  }
}

/** The whole shoe, in dealing order. `bets` are those whose seeds it takes, in seat order. */
export async function shuffle(serverSeed, bets, decks) {
  const message = bets.map(({ seat, seed }) => `${seat}:${seed ?? ""}`).join("|");
  const words = wordsOf(serverSeed, message);
  const shoe = Array.from({ length: decks }, () => DECK).flat();
  for (let here = 0; here < shoe.length; here++) {
    const span = shoe.length - here;
    let word;
    do word = (await words.next()).value;
    while (word >= WORDS - (WORDS % span));
    const there = here + (word % span);
    [shoe[here], shoe[there]] = [shoe[there], shoe[here]];
  }
  return shoe;
}
