"""What the table says aloud. It is made from the public deal and the scores alone."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from controller.rules.cards import Rank
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import PUBLIC_COUNT, GuandanDeal
from controller.rules.guandan.tribute import payments_owed
from controller.rules.moves import Play, PlayKind, Reading
from controller.rules.results import Finish, Points
from controller.rules.seats import SEATS, Seat, Team
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.options import TAKEOVER
from controller.table.match import Match, ScoredDeal
from controller.table.public_table import PublicTable
from controller.words.clips import MOST_POINTS

# 报牌 is called as a hand comes down to ten cards, and again for each count from this one down.
NEARLY_OUT = 2
_SETS = (PlayKind.SINGLE, PlayKind.PAIR, PlayKind.TRIPLE)


@dataclass(frozen=True, slots=True)
class Call:
    """One announcement, as the names of its voice clips. Equal calls are said only once."""

    clips: tuple[str, ...]
    # What tells it from another call in the same words.
    about: object = None
    # Whether it is still worth saying.
    current: bool = field(default=True, compare=False)
    important: bool = field(default=True, compare=False)
    # It is about the scores, and outlasts the deal.
    lasting: bool = field(default=False, compare=False)


def calls(table: PublicTable) -> list[Call]:
    """Return every call that is true of this deal and of the last two results, in order.

    The list is built afresh from the table, so a call that drops out of it has proved wrong.
    """
    match, public = table.match, table.public
    if not match:
        return []
    found = list(_of_scores(match, table.deal))
    if public:
        deal = public.deal
        settled = bool(match.scored) and not match.scored[-1].deal_log.unconfirmed
        found += _of_opening(deal, len(match.scored)) if settled else ()
        found += _of_guandan(public.counted) if isinstance(public.counted, GuandanDeal) else ()
        found += _of_shengji(deal, public.trump_is_guess) if isinstance(deal, ShengjiDeal) else ()
        for foul in table.fouls:
            trick = None if foul.play is None else deal.trick_number(foul.play)
            found.append(Call((_clip_name(foul.seat), "foul"), trick))
    if table.announced:
        found += _of_result(match.if_scored(table.announced).scored[-1], len(match.scored) + 1)
    return found


def _clip_name(thing: Seat | Team | PlayKind) -> str:
    return thing.name.lower().replace("_", "-")


def _of_scores(match: Match, deal: Deal | None) -> Iterator[Call]:
    count = len(match.scored)
    for number, scored in list(enumerate(match.scored, 1))[-2:]:
        if not scored.deal_log.unconfirmed:
            yield from (
                replace(call, current=number == count) for call in _of_result(scored, number)
            )
    if match.abandoned or not count:
        return
    if match.scored[-1].deal_log.unconfirmed:
        topic = "ask-order" if isinstance(match.scored[-1].result, Finish) else "ask-points"
        unplayed = not (deal and deal.actions)
        yield Call((topic, "ask-screen"), count, unplayed, lasting=True)
    elif match.over:
        yield _victory(match.winner)


def _victory(team: Team | None) -> Call:
    return Call(("drawn",) if team is None else (_clip_name(team), "win-match"), lasting=True)


def _of_result(scored: ScoredDeal, number: int) -> Iterator[Call]:
    result, before, after = scored.result, scored.before.levels, scored.after.levels
    if scored.after.winner is not None:
        yield _victory(scored.after.winner)
        return
    if isinstance(result, Points):
        held = result.total < TAKEOVER
        team = result.banker.team if held else result.banker.team.other
        clips = [*([] if result.banded else _points(result.total)), _clip_name(team)]
        clips += [] if held else ["take-bank"]
    else:
        team = result.order[0].team
        clips = [*(["double"] if result.double else []), _clip_name(team)]
    if (gain := after[team] - before[team]) in (1, 2, 3):
        clips.append(f"up-{gain}")
    elif clips[-1] == _clip_name(team):
        clips.append("win-deal")
    for each in Team:
        clips += [_clip_name(each), "back-to-2"] if before[each] > after[each] is Rank.TWO else []
    yield Call(tuple(clips), number, lasting=True)


def _points(total: int) -> tuple[str, ...]:
    return "attackers", "points-over" if total > MOST_POINTS else f"points-{max(total, 0) // 5 * 5}"


def _of_opening(deal: Deal, number: int) -> Iterator[Call]:
    """Yield the calls that open a deal: its level, and who pays tribute (进贡)."""
    unplayed = not deal.actions and deal.stage is not Stage.OVER
    yield Call((f"level-{deal.level.code}",), number, unplayed)
    if not (isinstance(deal, GuandanDeal) and deal.terms.previous):
        return
    owed, *more = payments_owed(deal.terms.previous, by_place=True)
    one = _clip_name(owed.payer), "pays", _clip_name(owed.receiver)
    due = deal.stage in (Stage.TRIBUTE, Stage.SCORING) and unplayed and not deal.out
    yield Call((_clip_name(owed.payer.team), "both-pay") if more else one, number, due)


def _plays(deal: Deal) -> Iterator[tuple[int, Play, object]]:
    """Yield each play's index, the play, and a key that mending other plays leaves alone."""
    seen: Counter[object] = Counter()
    for index, action in enumerate(deal.actions):
        if isinstance(action, Play):
            seen[name := (action.seat, *sorted(action.cards))] += 1
            yield index, action, (name, seen[name])


def _clip_of(reading: Reading) -> str:
    kind = _clip_name(reading.kind)
    return f"{kind}-{reading.rank.code}" if reading.kind in _SETS else kind


def _of_guandan(deal: GuandanDeal) -> Iterator[Call]:
    """Yield the calls for plays, counts of cards left (报牌), places and 接风."""
    plays, left = list(_plays(deal)), dict.fromkeys(SEATS, deal.hand_size)
    if deal.resisted:
        yield Call(("resisted",), current=not plays)
    for number, (index, play, name) in enumerate(plays, 1):
        seat, was = play.seat, left[play.seat]
        left[seat] = count = 0 if play.out else was - play.size
        if play.reading and play.cards:
            on_top = number == len(plays) and index >= deal.trick_starts[-1]
            yield Call((_clip_of(play.reading),), name, on_top, important=False)
        if 0 < count <= PUBLIC_COUNT:
            is_due = was > PUBLIC_COUNT or count <= NEARLY_OUT
            shown = count == deal.hands[seat].count and deal.stage is Stage.PLAY
            yield Call((_clip_name(seat), f"left-{count}"), None, shown, is_due)
    for place, seat in enumerate(deal.out[:3], 1):
        yield Call((_clip_name(seat), f"place-{place}"))
    yield from _partner_leads(deal, [(index, play.seat) for index, play, _ in plays])


def _partner_leads(deal: GuandanDeal, plays: list[tuple[int, Seat]]) -> Iterator[Call]:
    """Yield a call for each 接风: a seat went out unbeaten, so its partner leads."""
    for seat in deal.out:
        own = [number for number, (_, by) in enumerate(plays) if by is seat]
        if not own or deal.trick_number(plays[own[-1]][0]) == len(deal.trick_starts):
            continue
        later = plays[own[-1] + 1 :]
        leads = not later or later[0][0] in deal.trick_starts
        if leads and (later[0][1] if later else deal.turn) is seat.partner:
            yield Call((_clip_name(seat.partner), "takes-over"), current=len(later) < 2)


def _of_shengji(deal: ShengjiDeal, trump_is_guess: bool) -> Iterator[Call]:
    if deal.trump_named and deal.banker is not None and not (deal.takes_bids or trump_is_guess):
        trump = f"trump-{deal.trump}" if deal.trump else "no-trump"
        yield Call((trump, _clip_name(deal.banker), "banks"), current=len(deal.trick_starts) < 4)
    for index, play, name in _plays(deal):
        lead = deal.actions[deal.trick_starts[deal.trick_number(index) - 1]]
        if isinstance(lead, Play) and (clip := _shengji_play(deal, play, lead)):
            yield Call((clip,), name, index == len(deal.actions) - 1, clip == "failed-throw")
    for points in range(5, min(deal.points, MOST_POINTS) + 1, 5):
        yield Call(_points(points), None, points == deal.points and deal.stage is Stage.PLAY)


def _shengji_play(deal: ShengjiDeal, play: Play, lead: Play) -> str | None:
    """Return the clip that names a lead or a ruff (毙), or None for a play that is not called."""
    order = deal.order
    if play.unseen or not lead.cards or not order.one_suit(play.cards):
        return None
    if play is not lead:
        ruffs = order.suit[play.cards[0]] is None and order.suit[lead.cards[0]] is not None
        return "ruff" if ruffs else None
    if play.attempted:
        return "failed-throw"
    unit, *more = order.split(play.cards)
    if more or unit.pairs > 1:
        return "throw" if more else "tractor"
    return f"{('single', 'pair')[unit.pairs]}-{play.cards[0].rank.code}"
