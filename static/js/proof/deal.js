// Deals a shoe by a record's moves, to learn where each card must have landed.
// It knows as much of the rules as decides that, and nothing of payouts.

const pointsOf = (card) => Math.min("A23456789JQK".indexOf(card[0]) + 1, 10);

function totalOf(cards) {
  const hard = cards.reduce((sum, card) => sum + pointsOf(card), 0);
  const soft = hard <= 11 && cards.some((card) => card[0] === "A");
  return { points: soft ? hard + 10 : hard, soft };
}

function hasChoice({ cards, doubled }, hands, rules) {
  if (totalOf(cards).points >= 21) return false;
  if (doubled) return rules.rescue;
  if (hands === 1 || rules.draw_to_split_aces || cards[0][0] !== "A") return true;
  return cards[1][0] === "A" && hands < rules.max_hands;
}

/** Plays one seat, adding each state of its hands to `states`. False if the moves ran out. */
function playSeat(first, moves, draw, rules, states) {
  const hands = [{ cards: first }];
  const note = () => states.push(hands.map((hand) => [...hand.cards]));
  for (let at = 0; at < hands.length; ) {
    const hand = hands[at];
    if (hand.cards.length === 1) hand.cards.push(draw());
    note();
    const move = hasChoice(hand, hands.length, rules) ? moves.shift() : "stand";
    if (!move) return false;
    if (move === "split") hands.splice(at + 1, 0, { cards: [hand.cards.pop()] });
    else if (move === "hit" || move === "double") {
      hand.cards.push(draw());
      hand.doubled = move === "double";
    } else at++;
  }
  return true;
}

/**
 * For each seat, every state that its hands went through; the dealer is seat 0. The dealer's
 * states go on to 17, though a table stops sooner when no result depends on them.
 */
export function deal(shoe, bets, moves, rules) {
  const count = bets.length;
  let drawn = 2 * count + 2;
  const draw = () => shoe[drawn++];
  const dealer = [shoe[count], shoe[2 * count + 1]];
  const firstCards = (at) => [shoe[at], shoe[count + 1 + at]];
  const seats = new Map(bets.map(({ seat }, at) => [seat, [[firstCards(at)]]]));
  seats.set(0, [[[dealer[0]]], [[...dealer]]]);
  const complete =
    totalOf(dealer).points === 21 ||
    bets.every(({ seat }, at) => {
      const played = moves.filter((each) => each.seat === seat).map((each) => each.move);
      const onHands = played.filter((move) => move !== "insure" && move !== "decline");
      return playSeat(firstCards(at), onHands, draw, rules, seats.get(seat));
    });
  const draws = ({ points, soft }) =>
    points < 17 || (points === 17 && soft && rules.dealer_hits_soft_17);
  while (complete && draws(totalOf(dealer))) {
    dealer.push(draw());
    seats.get(0).push([[...dealer]]);
  }
  return { seats, complete };
}
