"""Draws a knockout's rounds (淘汰赛), and draws again when an earlier result is mended."""

from dataclasses import replace
from itertools import zip_longest

from controller.tournament import pairing
from controller.tournament.changes import Redraw, Sides, sides_of
from controller.tournament.event import Event
from controller.tournament.rounds import Round
from controller.tournament.standings import contenders
from controller.words.text import Text


def draw(event: Event) -> tuple[Sides, ...]:
    """Return the meetings of the knockout round that follows the event's latest round."""
    last = event.round
    if last and last.knockout:
        places = [next((n for n in m.winners if n in event.playing), None) for m in last.meetings]
    else:
        places = pairing.bracket(_finalists(event))
    twos = zip_longest(places[::2], places[1::2])
    meetings = tuple(filter(None, (sides_of(*two) for two in twos)))
    if any(len(each) > 1 for each in meetings):
        return meetings
    # Withdrawals have left nothing but byes, so go straight on to the round after.
    return tuple(a + b for a, b in zip_longest(meetings[::2], meetings[1::2], fillvalue=()))


def unqualified(event: Event, number: int) -> set[int]:
    """Return the entrants who are in a round without having won in the knockout round before it."""
    if not 1 < number <= len(event.rounds) or not event.rounds[number - 2].knockout:
        return set()
    return event.rounds[number - 1].by_entrant.keys() - event.rounds[number - 2].winners


def redraw(before: Event, after: Event) -> Redraw | Text | None:
    """Return the redraw that a change calls for, so that the right entrants go through.

    `before` and `after` are the event on each side of the change. Return None if no knockout round
    is affected, or a refusal if an affected round has gone too far to be drawn again.
    """
    for played in (each for each in after.rounds[1:] if each.knockout):
        out, through = _changed_places(before, after, played)
        if out or through:
            return _redrawn(after, played, out, through)
    return None


def _finalists(event: Event) -> list[int]:
    """Return the entrants who go into the first knockout round, the best first."""
    return [row.entrant for row in contenders(event)[: event.setup.finalists]]


def _before_round(event: Event, played: Round) -> Event:
    """Return the event with only the rounds before this round."""
    return replace(event, rounds=event.rounds[: played.number - 1])


def _changed_places(before: Event, after: Event, played: Round) -> tuple[set[int], set[int]]:
    """Return who has lost a place in this round by the change, and who has gained one."""
    number, seated = played.number, played.by_entrant.keys()
    out = unqualified(after, number) - unqualified(before, number)
    earlier, was = _before_round(after, played), before.rounds[: number - 1]
    if number > len(before.rounds) or earlier.rounds == was:
        return out, set()
    if earlier.rounds[-1].knockout:
        return out, (earlier.rounds[-1].winners - was[-1].winners - seated) & after.playing
    # A finalist who has left since must not let the next best seem to have qualified.
    earlier = replace(earlier, withdrawn=earlier.withdrawn - seated)
    old, new = set(_finalists(replace(earlier, rounds=was))), set(_finalists(earlier))
    return (old - new) & seated, new - old - seated


def _redrawn(event: Event, played: Round, out: set[int], through: set[int]) -> Redraw | Text:
    """Draw the latest round afresh if no table has begun, or else replace the entrants `out`."""
    earlier = _before_round(event, played)
    if played is event.round and all(each.done for each in earlier.rounds):
        if all(each.is_untouched for each in played.meetings):
            return Redraw(played.number, draw(earlier))
        if len(out) == len(through) and all(played.by_entrant[n].is_untouched for n in out):
            instead = dict(zip(sorted(out), sorted(through), strict=True))
            meetings = (sides_of(*(instead.get(n, n) for n in m.entrants)) for m in played.meetings)
            return Redraw(played.number, tuple(meetings))
    return Text(
        "That changes who is in round {number}. First undo the draw of that round, in the Log",
        number=played.number,
    )
