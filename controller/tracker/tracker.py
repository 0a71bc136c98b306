"""Follows one deal, from before its first lead until the cards are shuffled again."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace

from controller.rules.deal import Deal, Stage
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.tracker import costs, explanations, misfit
from controller.tracker.accounts import Account
from controller.tracker.beam import Beam, prune
from controller.tracker.ending import End, EndWatch, Moment, count_plays, is_over
from controller.tracker.evidence import (
    Blind,
    Corrected,
    Evidence,
    Glimpsed,
    Guess,
    Laid,
    LeadCalled,
    Left,
    Mark,
    Named,
    Pressed,
    Sighting,
    Stirred,
)
from controller.tracker.guandan import GuandanReader
from controller.tracker.pressing import Presses, batch_awaiting
from controller.tracker.shengji import ShengjiReader
from controller.tracker.tabletop import Batch, Tabletop
from controller.tracker.tricks import Laying, Past, Step, Telling
from controller.tracker.verdict import Conclusion, Ended, Verdict, conclude, gathered_steps


@dataclass(frozen=True, slots=True)
class Start:
    """A deal as far as it is beyond doubt. There are several while the last result is in doubt."""

    deal: Deal
    steps: tuple[Step, ...] = ()
    cost: float = 0


class Tracker:
    """Takes evidence in the order of its times, and keeps the likeliest accounts of the deal."""

    def __init__(self, starts: Sequence[Start], evidence: Iterable[Evidence] = ()) -> None:
        """Of `evidence`, what came before the last correction says only where cards lie."""
        self._starts = tuple(starts)
        self._reader = (
            ShengjiReader(first.terms.rules)
            if isinstance(first := starts[0].deal, ShengjiDeal)
            else GuandanReader()
        )
        self.evidence = list(evidence)
        self._decks = Counter(_deck(each) for each in self.evidence if _deck(each) is not None)
        self._deck: str | None = None
        self._replay()

    def take(self, evidence: Evidence) -> None:
        self.evidence.append(evidence)
        if (deck := _deck(evidence)) is not None:
            self._decks[deck] += 1
            # One deal has one deck: the one that most of its plays are of.
            if self._deck is None:
                self._deck = deck
            elif self._decks[deck] > self._decks[self._deck]:
                self._replay()
                return
        self._take(evidence)

    @property
    def verdict(self) -> Verdict:
        """The likeliest record so far."""
        moment = self._last_moment
        beam = moment.beam if moment else self._beam
        best = beam[0]
        rival = next((each for each in beam if each.past.start != best.past.start), None)
        held = best.telling.unfinished
        return Verdict(
            best.telling.steps,
            gathered_steps(best, self._tabletop, self._gathered),
            best.past.start,
            rival.cost - best.cost if rival else costs.HOPELESS,
            (held[0].seat, held[1]) if held and held[0].public and not held[0].gone else None,
            None if moment else misfit.lost_since(best, self._tabletop),
        )

    @property
    def conclusion(self) -> Conclusion | None:
        """How the deal came out, if nothing more is played."""
        return self._conclude(self._last_moment or self._moment(0))

    @property
    def paused(self) -> bool:
        """Whether the verdict leaves out the latest cards, which may be only a shuffle."""
        return self._ends.before_shuffle is not None

    def ended(self, now: float) -> Ended | None:
        """Whether the deal is surely over by now."""
        self._end_pause(now)
        end = self._end
        if not (end or self.paused) and self._has_ended_quietly(now):
            end = End(self._moment(now), now)
        if end is None:
            return None
        later = tuple(each for each in self.evidence if each.at >= end.next_from)
        if not self._has_begun(end.moment):
            return Ended(None, later)
        conclusion = self._conclude(end.moment)
        return Ended(conclusion, later, lost=conclusion is None)

    def laid_before(self, seat: Seat) -> list[tuple[Sighting, Batch]]:
        """The cards that plainly lie before a seat, each with the batch that brought it."""
        return [(card, b) for card, b in self._tabletop.lying(seat) if card.new > costs.LIKELY]

    @property
    def lying(self) -> tuple[Mark, ...]:
        return tuple(card.mark for seat in SEATS for card, _ in self._tabletop.lying(seat))

    def awaits_press(self, seat: Seat | None, at: float) -> bool:
        """Whether 出牌 now would be for cards that were just laid."""
        return self._pressed_batch(seat, at) is not None

    @property
    def _last_moment(self) -> Moment | None:
        return self._end.moment if self._end else self._ends.before_shuffle

    def _replay(self) -> None:
        self._deck = max(self._decks, key=self._decks.__getitem__, default=None)
        self._tabletop, self._ends = Tabletop(), EndWatch()
        self._end: End | None = None
        self._gathered, self._corrected_at = 0, float("-inf")
        self._presses = Presses()
        self._held: list[Evidence] = []
        self._concluded: tuple[Beam, int, Conclusion | None] | None = None
        self._beam: Beam = ()
        corrections = [n for n, each in enumerate(self.evidence) if isinstance(each, Corrected)]
        settled = corrections[-1] + 1 if corrections else 0
        for evidence in self.evidence[:settled]:
            self._place(evidence)
        self._beam = self._prune(_first_account(n, start) for n, start in enumerate(self._starts))
        for evidence in self.evidence[settled:]:
            self._take(evidence)

    def _place(self, evidence: Evidence) -> None:
        match self._of_this_deck(evidence):
            case Laid() as laid:
                self._tabletop.add(laid)
            case Left(at, marks):
                self._tabletop.remove(marks, at)
            case Corrected(at, _, gathered):
                self._gathered, self._corrected_at = gathered, at
                self._ends.last_laid = at
                self._tabletop.forget_departures()

    def _take(self, evidence: Evidence) -> None:
        self._end_pause(evidence.at)
        # A shuffle is dear to explain, and need not be if the deal ends with it.
        if self.paused:
            self._held.append(evidence)
        if not self.paused or isinstance(evidence, Stirred):
            self._follow(evidence)

    def _end_pause(self, now: float) -> None:
        if self._end or not (moment := self._ends.before_shuffle):
            return
        found = self._conclude(moment)
        unplayed = count_plays(moment.beam) < costs.PLAYS_AFTER_COMMOTION
        nearly = unplayed or bool(found and found.strain <= costs.NEARLY_OVER)
        if self._ends.is_calm(now, nearly):
            went_on = not nearly and self._follow_held() >= costs.PLAYS_AFTER_COMMOTION
            end = self._ends.end_stirring()
            self._end = None if went_on else end

    def _follow_held(self) -> int:
        """Returns how many plays came after the last stirring."""
        held, self._held = self._held, []
        plays = count_plays(self._beam)
        for evidence in held:
            self._follow(evidence)
            plays = count_plays(self._beam) if isinstance(evidence, Stirred) else plays
        return count_plays(self._beam) - plays

    def _follow(self, evidence: Evidence) -> None:
        reader, tabletop = self._reader, self._tabletop
        match None if self._end else self._of_this_deck(evidence):
            case Laid() as laid:
                self._lay(laid)
            case Left(at, marks) as left:
                self._recharge(tabletop.touched_by(marks), lambda: tabletop.remove(marks, at))
                self._advance(lambda account: explanations.departure(reader, account, left))
            case Glimpsed() as glimpse:
                tabletop.glimpses.append(glimpse)
            case Blind() as blind:
                tabletop.was_blinded(blind)
            case Stirred(at) as stirred:
                self._ends.stirred(stirred, self._moment(at))
            case Pressed(declines=True) as press:
                self._presses.note_pass(press)
                self._pass(press)
            case Pressed(at, seat):
                self._confirm(seat, at)
            case Named(at, seat, cards):
                typed = tuple(Sighting(f"typed {at} {n}", (Guess(c),)) for n, c in enumerate(cards))
                self._explain(tabletop.add(_laid_by(seat, at, typed), typed=True))
            case LeadCalled(_, seat):
                self._advance(lambda account: explanations.lead_call(reader, account, seat))

    def _of_this_deck(self, evidence: Evidence) -> Evidence | None:
        if isinstance(evidence, Laid) and self._deck is not None:
            cards = tuple(card for card in evidence.cards if card.deck == self._deck)
            return replace(evidence, cards=cards) if cards else None
        foreign = isinstance(evidence, Glimpsed) and evidence.card.deck != self._deck
        return None if foreign else evidence

    def _lay(self, laid: Laid) -> None:
        tabletop, moment = self._tabletop, self._moment(laid.at)
        bare = not any(tabletop.lying(seat) for seat in SEATS)
        touched = tabletop.touched_by(card.mark for card in laid.cards)
        self._recharge(touched, lambda: tabletop.add(laid))
        batch = tabletop.batches[-1]
        batch.pressed = self._presses.claim_for(batch)
        self._end = self._ends.laid(batch, moment, bare)
        self._explain(batch)
        for press in self._presses.passes_after(batch):
            self._pass(press)

    def _pass(self, press: Pressed) -> None:
        reader, at, seat = self._reader, press.at, press.seat
        self._advance(lambda a: explanations.pass_press(reader, a, at, _or_on_turn(seat, a)))

    def _explain(self, batch: Batch) -> None:
        arrival = explanations.Arrival(self._reader, batch)
        leading = self._beam[: costs.THOROUGH]
        self._advance(lambda account: arrival.explain(account, thorough=account in leading))
        # By now the tribute and the first leads have said what they can of the last result.
        if len((best := self._beam[0]).past.line()) > costs.RIVALS_FOR_TRICKS + 1:
            self._beam = tuple(a for a in self._beam if a.past.start == best.past.start)

    def _confirm(self, seat: Seat | None, at: float) -> None:
        batch, repeated = self._pressed_batch(seat, at), self._presses.is_repeat(seat, at)
        self._presses.note_play(seat, at, has_cards=batch is not None)
        if batch:
            self._recharge([batch], lambda: setattr(batch, "pressed", True))
            self._advance(lambda account: self._showing(account, batch))
        elif cards := self._left_from_correction(seat):
            self._explain(
                Batch(_laid_by(_or_on_turn(seat, self._beam[0]), at, cards), pressed=True)
            )
        elif not repeated:
            self._advance(
                lambda a: explanations.empty_press(self._reader, a, at, _or_banker(seat, a))
            )
        lying = self._tabletop.lying(_or_on_turn(seat, self._beam[0]))
        if recent := [each for each in lying if at - each[1].at < costs.PRESS_LATE]:
            arrival = explanations.Arrival(
                self._reader, max((b for _, b in recent), key=lambda b: b.at)
            )
            self._advance(lambda account: (account, *arrival.with_all_lying(account, recent)))

    def _pressed_batch(self, seat: Seat | None, at: float) -> Batch | None:
        batches = [b for b in self._tabletop.batches[-costs.RECENT :] if b.at > self._corrected_at]
        return batch_awaiting(batches, seat, at)

    def _left_from_correction(self, seat: Seat | None) -> tuple[Sighting, ...]:
        """Cards whose play was undone, and that were left lying to be played again."""
        best = self._beam[0]
        lying = self.laid_before(_or_on_turn(seat, best))
        return tuple(c for c, b in lying if b.at <= self._corrected_at and c.mark not in best.spent)

    def _showing(self, account: Account, batch: Batch) -> Iterable[Account]:
        """A press makes a play public, so its laying is made again."""
        changes = {
            each: Laying(each.seat, each.at, each.cards, each.batches, each.lifted)
            for each in account.layings
            if batch in each.batches
        }
        return account.replacing(self._reader, changes) if changes else (account,)

    def _prune(self, accounts: Iterable[Account]) -> Beam:
        return prune(self._reader, accounts)

    def _advance(self, explain: Callable[[Account], Iterable[Account]]) -> None:
        self._beam = (
            self._prune(a for account in self._beam for a in explain(account)) or self._beam
        )

    def _recharge(self, batches: list[Batch], change: Callable[[], object]) -> None:
        """Make a change to the tabletop, and charge each account for what it does to `batches`."""
        before = [account.charge_for(batches) for account in self._beam]
        change()
        charged = zip(self._beam, before, strict=True)
        self._beam = self._prune(a.costing(a.charge_for(batches) - was) for a, was in charged)

    def _moment(self, at: float) -> Moment:
        return Moment(at, self._beam, len(self._tabletop.batches), len(self._tabletop.glimpses))

    def _conclude(self, moment: Moment) -> Conclusion | None:
        known = self._concluded
        if not (known and known[0] is moment.beam and known[1] == moment.glimpses):
            then = copy(self._tabletop)
            then.batches = then.batches[: moment.batches]
            then.glimpses = then.glimpses[: moment.glimpses]
            known = moment.beam, moment.glimpses, conclude(self._reader, moment.beam, then)
            self._concluded = known
        return known[2]

    def _has_begun(self, moment: Moment) -> bool:
        deal = moment.beam[0].telling.deal
        cards = sum(action.size for action in deal.actions if isinstance(action, Play))
        missed = self._tabletop.was_blind and cards > costs.THROWN_IN_AFTER_BLINDNESS
        seen = sum(batch.at < moment.at for batch in misfit.seen_clearly(self._tabletop))
        played = cards >= costs.THROWN_IN or seen >= costs.PLAYS_OF_A_DEAL
        return deal.stage is Stage.OVER or played or missed

    def _has_ended_quietly(self, now: float) -> bool:
        last = self._ends.last_laid
        # A camera that sees no card face up has seen them all gathered for the shuffle.
        cleared = any(b.laid.face_up for b in self._tabletop.batches[-1:]) and not self.lying
        if last is None:
            return False
        if not is_over(self._beam):
            # A card that was never seen must not cost the last deal of the night its result.
            found = self.conclusion if cleared and now - last >= costs.QUIET_WHEN_OVER else None
            return found is not None and found.strain <= costs.NEARLY_OVER
        if not cleared:
            # What left the pads may be hands that were picked up again after a break.
            last = max(
                last, *(batch.gone_at or 0 for batch in self._tabletop.batches[-costs.RECENT :]), 0
            )
        if now - last < (costs.QUIET_WHEN_CLEARED if cleared else costs.QUIET_WHEN_OVER):
            return False
        verdict = self.verdict
        return verdict.gathered == len(verdict.steps) or verdict.steps[-1].public


def _first_account(number: int, start: Start) -> Account:
    telling = Telling(start.deal, start.steps, start.cost)
    # A throw that failed is a step, but no action.
    plays = [step for step in start.steps if step.move in start.deal.actions]
    spent = frozenset(mark for step in plays for mark in step.marks)
    return Account(Past(telling, number), (), (telling,), spent)


def _deck(evidence: Evidence) -> str | None:
    """The deck that a batch speaks for, if it looks like a play."""
    if not isinstance(evidence, Laid):
        return None
    return next((card.deck for card in evidence.cards if card.new > costs.CLEAR), None)


def _laid_by(seat: Seat, at: float, cards: tuple[Sighting, ...]) -> Laid:
    return Laid(at, at, cards, tuple(float(each is seat) for each in SEATS))


def _or_on_turn(seat: Seat | None, account: Account) -> Seat:
    return account.telling.deal.turn if seat is None else seat


def _or_banker(seat: Seat | None, account: Account) -> Seat:
    deal = account.telling.deal
    banker = deal.banker if isinstance(deal, ShengjiDeal) else None
    return _or_on_turn(banker if seat is None else seat, account)
