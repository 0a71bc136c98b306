"""Checks the reason of each hint against the deal, by code that the bots do not share.

It asks only the rules and 理牌. A reason that it does not know counts as false.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, combinations, product
from random import Random

from controller.bots.advice import groups, ranked
from controller.bots.coach import decisions
from controller.bots.view import SeatView, Suggestion, seat_view
from controller.rules.cards import LEVELS, PACK, Cards, Rank, Suit, contains, minus
from controller.rules.deal import Deal, Stage
from controller.rules.finished import FinishedDeal
from controller.rules.games import PRESETS, Game
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import beats, bomb_tier, power, readings, runs_of
from controller.rules.moves import Move, NameTrump, Play, PlayKind, Reading, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal, ShengjiTerms
from controller.rules.shengji.order import order_of, pairs_in, points_in
from controller.ui.views.hints import cards_of
from harness.bot_deals import new_deal, play_out

# By the opening words of a reason: whether it is true.
Claims = dict[str, Callable[[], object]]


def _shapes() -> Iterator[tuple[Rank, ...]]:
    yield from ((rank,) * size for rank in Rank for size in (1, 2, 3, 4))
    yield from ((a,) * 3 + (b,) * 2 for a, b in product(LEVELS, Rank) if a is not b)
    yield from (run * each for span, each in ((5, 1), (3, 2), (2, 3)) for run in runs_of(span))


def plain_readings(hand: Cards, size: int, deal: GuandanDeal) -> Iterator[Reading]:
    """Of every play of that size in the hand that is no bomb."""
    wilds = tuple(card for card in hand if deal.is_special(card))
    by_rank = {rank: [c for c in minus(hand, wilds) if c.rank is rank] for rank in Rank}
    for ranks in (each for each in _shapes() if len(each) == size):
        # Suits matter only to a straight, which must not be all of one.
        choices = (
            list(combinations(by_rank[rank], min(n, len(by_rank[rank]))))[: None if n == 1 else 1]
            for rank, n in Counter(ranks).items()
        )
        for taken in (tuple(chain(*each)) for each in product(*choices)):
            for cards in ((*kept, *wilds)[:size] for kept in (taken, taken[1:])):
                found = readings(cards, deal.level) if len(cards) == size else ()
                yield from (each for each in found if not bomb_tier(each))


def guandan_claims(deal: GuandanDeal, view: SeatView, move: Move, facts: dict) -> Claims:
    seat, cards, level, top = view.seat, cards_of(move), deal.level, deal.top_reading
    rest, left = minus(view.hand, cards), [hand.count for hand in deal.hands]
    reading = move.reading if isinstance(move, Play) else None
    is_bomb = bool(reading and bomb_tier(reading))

    def can_follow(hand: Cards, play: Reading) -> bool:
        return any(beats(each, play, level) for each in plain_readings(hand, play.size, deal))

    def is_top() -> bool:
        return not any(can_follow(deal.hands[other].known, reading) for other in seat.others)

    def bombs() -> list[Cards]:
        return [each for each in groups(view) if bomb_tier(readings(each, level)[0])]

    def keeps_bombs() -> bool:
        flushes = [b for b in bombs() if readings(b, level)[0].kind is PlayKind.STRAIGHT_FLUSH]
        others = Counter(c.rank for b in bombs() if b not in flushes for c in b)
        spare = Counter(card.rank for card in minus(rest, sum(flushes, ())))
        wilds = [sum(map(deal.is_special, each)) for each in (sum(bombs(), ()), rest)]
        return contains(rest, sum(flushes, ())) and others <= spare and wilds[0] <= wilds[1]

    def is_whole_groups() -> bool:
        """A full house of 理牌 is also its triple and its pair."""
        parts = []
        for group in groups(view):
            is_house = readings(group, level)[0].kind is PlayKind.FULL_HOUSE
            parts += [group[:3], group[3:]] if is_house else [group]
        ranks = [sorted(card.rank for card in part) for part in parts]
        choices = (sorted(chain(*c)) for count in (1, 2, 3) for c in combinations(ranks, count))
        return sorted(card.rank for card in cards) in choices and keeps_bombs()

    def has_any_bomb() -> bool:
        natural = Counter(card.rank for card in view.hand if not deal.is_special(card))
        wilds = sum(map(deal.is_special, view.hand))
        return (
            bool(bombs()) or any(natural[rank] + wilds >= 4 for rank in LEVELS) or has_flush(wilds)
        )

    def has_flush(wilds: int) -> bool:
        held = {(card.rank, card.suit) for card in view.hand if not deal.is_special(card)}
        return any(
            sum((r, s) not in held for r in run) <= wilds for s in Suit for run in runs_of(5)
        )

    def is_holder() -> bool:
        holder = deal.top.seat
        return holder is facts["seat"] is not seat.partner and left[holder] == facts["count"]

    highest = max(power(card.rank, level) for card in view.hand)
    return {
        "Both big jokers": lambda: view.hand.count("BJ") == 2,
        "Tribute is your": lambda: not isinstance(deal.apply(move), Refusal),
        "A spare card": is_whole_groups,
        "One of the cards": lambda: (
            cards[0].rank is not level or min(view.hand, key=deal.strength).rank > 10
        ),
        "Go out": lambda: not rest,
        "Fight for the lead": lambda: readings(rest, level) and (is_bomb or is_top()),
        "Nothing in your hand": lambda: (
            bomb_tier(top) or not (can_follow(view.hand, top) or has_any_bomb())
        ),
        "Let your partner": lambda: deal.top.seat is seat.partner,
        "Save your bomb": has_any_bomb,
        "Following would": lambda: can_follow(view.hand, top),
        "Keep your cards": lambda: can_follow(view.hand, top),
        "Bomb {seat}": lambda: is_bomb and is_holder(),
        "Stop {seat}": is_holder,
        "Bomb to fight": lambda: is_bomb,
        "Only a higher bomb": lambda: is_bomb,
        "Only a bomb": is_top,
        "Beats it without": is_whole_groups,
        "Sheds a play": is_whole_groups,
        "Split a group": lambda: (
            sorted(cards) not in [sorted(g) for g in groups(view) if g not in bombs()]
        ),
        "Feed your partner": lambda: left[seat.partner] == len(cards) != left[seat.next],
        "{seat} is down to": lambda: left[facts["seat"]] == facts["count"] < len(cards),
        "{seat} has one card": lambda: (
            left[facts["seat"]] == 1 and power(cards[0].rank, level) == highest
        ),
    }


def shengji_claims(deal: ShengjiDeal, view: SeatView, move: Move, facts: dict) -> Claims:
    seat, cards, order = view.seat, cards_of(move), deal.order
    rest, others = minus(view.hand, cards), [deal.hands[other].known for other in view.seat.others]
    suit = order.suit[cards[0]] if cards else None
    lying = sum((play.cards for play in deal.trick), ())
    led = order.suit[lying[0]] if lying else suit
    points = facts.get("points")

    def is_top(held: Cards) -> bool:
        units = product(order.split(held), (order.of_suit(h, order.suit[held[0]]) for h in others))
        return all(r.step <= u.step for u, hand in units for r in order.units(hand, u.pairs))

    def holds() -> bool:
        return deal.apply(move).winning is seat

    def takes() -> bool:
        return holds() and points_in(lying + cards) == (points or 0)

    def is_forced() -> bool:
        held = order.of_suit(view.hand, led)
        return len(held) >= len(cards) and len(set(combinations(sorted(held), len(cards)))) == 1

    def trumps_with(trump: Suit | None) -> bool:
        return len(order_of(deal.level, trump).of_suit(view.hand, None)) == facts["count"]

    def empties(*suits: Suit) -> bool:
        return order.of_suit(rest, None) and not any(order.of_suit(rest, each) for each in suits)

    ahead = deal.winning is seat.partner
    return {
        "No trump": lambda: trumps_with(None),
        "{suit} would": lambda: trumps_with(
            move.suit if isinstance(move, NameTrump) else cards[0].suit
        ),
        "Add the twin": lambda: deal.bid.seat is seat,
        "The throw failed": lambda: deal.stage is Stage.TAKE_BACK,
        "Empties {suits}": lambda: empties(*facts["suits"]) and points == points_in(cards),
        "Buries": lambda: points == points_in(cards),
        "Your last cards": lambda: not rest,
        "You have no other way": is_forced,
        "Keeps the top trump": lambda: is_top((max(order.of_suit(rest, None), key=deal.strength),)),
        "A safe throw": lambda: is_top(cards),
        "Nobody has a higher": lambda: is_top(cards),
        "Draws out": lambda: pairs_in(cards),
        "Draws trumps": lambda: suit is None,
        "Your partner is out of": lambda: not order.of_suit(others[1], suit),
        "Empties {suit},": lambda: empties(suit),
        "Try {suit}": lambda: suit is facts["suit"],
        "Feed {points}": lambda: ahead and not holds() and points == points_in(cards),
        "Your partner is ahead": lambda: ahead and not holds(),
        "Gives away no": lambda: not points_in(cards),
        "Stake": lambda: len(deal.trick) == 1 and points == points_in(cards),
        "Give up": lambda: not ahead and points == points_in(cards),
        "Wins the trick": lambda: len(deal.trick) == 3 and takes(),
        "Ruff to": lambda: suit is None and led is not None and takes(),
        "Play higher": lambda: suit is led and takes(),
    }


def contrast_claims(deal: Deal, view: SeatView, move: Move, made: Move, facts: dict) -> Claims:
    """The coach's comparisons of its move with the one that was made."""
    ours, theirs = cards_of(move), getattr(made, "attempted", ()) or cards_of(made)

    def tiers_after(cards: Cards) -> list[int]:
        rest = seat_view(deal, view.seat, minus(view.hand, cards))
        return [bomb_tier(readings(each, deal.level)[0]) for each in groups(rest)]

    def outranks(one: Move, other: Move) -> bool:
        if isinstance(deal, GuandanDeal):
            return beats(one.reading, other.reading, deal.level)
        return deal.strength(one.cards[0]) > deal.strength(other.cards[0])

    def only_theirs(has: Callable) -> bool:
        return has(theirs) and not has(ours)

    def has_special(cards: Cards) -> bool:
        return any(map(deal.is_special, cards))

    return {
        "Play the lower one": lambda: outranks(made, move),
        "A higher play": lambda: outranks(move, made),
        "Your play left you a bomb": lambda: (
            sum(map(bool, tiers_after(theirs))) < sum(map(bool, tiers_after(ours)))
        ),
        "Your play spent a wildcard": lambda: only_theirs(has_special),
        "Save your trumps": lambda: only_theirs(has_special),
        "Plays left": lambda: (
            tiers_after(ours).count(0)
            == facts["count"]
            < facts["more"]
            == tiers_after(theirs).count(0)
        ),
        "Your play split a pair": lambda: only_theirs(
            lambda cards: {*cards} & {*minus(view.hand, cards)}
        ),
    }


def is_true(deal: Deal, view: SeatView, suggestion: Suggestion, made: Move | None = None) -> bool:
    of_game = guandan_claims if isinstance(deal, GuandanDeal) else shengji_claims
    facts = dict(suggestion.reason.facts)
    claims = of_game(deal, view, suggestion.move, facts)
    if made:
        claims |= contrast_claims(deal, view, suggestion.move, made, facts)
    return any(
        holds() for key, holds in claims.items() if suggestion.reason.template.startswith(key)
    )


def false_reasons(game: Game, hints: int, seed: int) -> tuple[int, Counter[str]]:
    """How many reasons so many hints gave, and the false ones."""
    rng, presets = Random(seed), list(PRESETS[game].values())
    asked, false = [], Counter[str]()

    def player(deal: Deal, view: SeatView) -> Move | None:
        if found := ranked(view):
            asked.append(len(found))
            false.update(each.reason.template for each in found if not is_true(deal, view, each))
        return found[0].move if found else None

    while len(asked) < hints:
        play_out(new_deal(rng.choice(presets), rng), player, rng)
    return sum(asked), false


def coachs_reasons(deal: FinishedDeal) -> Iterator[tuple[str, bool]]:
    """Yield the reason of every note that the coach might give, and whether it is true."""
    for each in (each for seat in SEATS for each in decisions(deal, seat)):
        state = deal.states[each.moment]
        yield each.better.reason.template, is_true(state, each.view, each.better, each.made)


def buried_aces(count: int, seed: int) -> int:
    """Of so many burials, those that hold a side suit's ace."""
    rng, rules, found = Random(seed), PRESETS[Game.SHENGJI]["standard"], 0
    for _ in range(count):
        level, trump = rng.choice(LEVELS), rng.choice((*Suit, None))
        terms = ShengjiTerms(rules, level, SEATS[0], Seat.SOUTH)
        deal = terms.open(TrackingMode.WATCHED).apply(NameTrump(trump, Seat.SOUTH))
        best = ranked(seat_view(deal, Seat.SOUTH, tuple(rng.sample(PACK, 33))))[0]
        found += any(c.rank is Rank.ACE and deal.order.suit[c] for c in cards_of(best.move))
    return found
