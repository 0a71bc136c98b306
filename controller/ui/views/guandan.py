"""Guandan on the shared screen."""

from controller.rules.deal import Stage
from controller.rules.games import Standing
from controller.rules.guandan.deal import PUBLIC_COUNT, GuandanDeal
from controller.rules.guandan.readings import as_laid, bomb_tier
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.guandan.tribute import Payment
from controller.rules.moves import Play, PlayKind, TrackingMode
from controller.rules.seats import Seat, Team
from controller.table.public_deal import PublicDeal
from controller.ui.views.game import GameView, Guidance, ShownCards
from controller.ui.views.outcomes import receiver_of
from controller.words.names import KINDS, PLACES
from controller.words.text import Joined, Text


class GuandanView(GameView):
    def __init__(self, deal: GuandanDeal, standing: GuandanStanding, public: PublicDeal) -> None:
        self._deal, self._standing, self._public = deal, standing, public

    @staticmethod
    def team_note(standing: Standing, team: Team, playing: Team | None) -> object:
        assert isinstance(standing, GuandanStanding)
        if standing.levels[team] is not standing.last_level:
            return ""
        return Text("Try {number}", number=standing.failures[team] + 1)

    @property
    def playing_team(self) -> Team | None:
        return self._standing.owner

    @property
    def winning(self) -> Seat | None:
        return self._deal.top.seat if self._deal.top else None

    def title(self, seat: Seat) -> object:
        out = self._deal.out
        return PLACES[out.index(seat)] if seat in out else ""

    def count(self, seat: Seat) -> object:
        left = self._deal.hands[seat].count
        public = 0 < left <= PUBLIC_COUNT and self._deal.mode is not TrackingMode.SCORE_ONLY
        return Text("{count} left", count=left) if public else ""

    def before_play(self, seat: Seat) -> ShownCards:
        deal = self._deal
        for payment in deal.payments:
            if payment.payer is seat and payment.card:
                to = payment.receiver
                settled = deal.stage is not Stage.TRIBUTE
                return ShownCards(
                    (payment.card,),
                    Text("Tribute to {seat}", seat=to) if settled else Text("Tribute"),
                )
            if payment.receiver is seat and seat in self._public.returns_chosen:
                return ShownCards(caption=Text("Return chosen"))
            if payment.receiver is seat and payment.returned:
                return ShownCards(
                    (payment.returned,), Text("Returned to {seat}", seat=payment.payer)
                )
        return ShownCards()

    def show(self, play: Play) -> ShownCards:
        return ShownCards(as_laid(play.cards, play.reading, self._deal.level), play.reading or "")

    def guidance(self) -> Guidance:
        deal = self._deal
        other = Text("Other choices")
        if deal.stage is Stage.TRIBUTE:
            owed = Joined(tuple(self._owed(p) for p in deal.payments if p.card is None))
            advice = Text("Two big jokers refuse tribute")
            return Guidance("tribute", owed, advice, (Text("Pay"), other, Text("Get a hint")))
        if deal.stage is Stage.RETURN:
            seats = Joined(self._public.waiting_for)
            text = Text("{seats}: return a card from 2 to 10", seats=seats)
            return Guidance("return", text, "", (Text("Return"), other, Text("Get a hint")))
        others = deal.other_readings()
        hint = Text("Change reading") if others else Text("Get a hint")
        if deal.top is None:
            return Guidance(
                "lead", self._lead(), self._lead_note(), (Text("Play the cards"), "", hint)
            )
        note = (
            Text(
                "{seat} may press Hint to play it as {other}",
                seat=others[0].seat,
                other=others[0].reading,
            )
            if others
            else ""
        )
        keys = (Text("Play the cards"), Text("Skip this turn"), hint)
        return Guidance("follow", Text("{seat}'s turn", seat=deal.turn), note, keys)

    def _owed(self, payment: Payment) -> Text:
        to, due = receiver_of(self._deal, payment), self._public.tribute_due[payment.payer]
        if due is None:
            return Text("{payer} pays {receiver}", payer=payment.payer, receiver=to)
        return Text("{payer} pays {receiver}: {rank}", payer=payment.payer, receiver=to, rank=due)

    def _lead(self) -> Text:
        deal = self._deal
        played = [action for action in deal.trick_on_table if isinstance(action, Play)]
        if played and played[-1].seat is not deal.turn:
            return Text("{seat} leads for the partner", seat=deal.turn)
        return Text("{seat} leads", seat=deal.turn)

    def _lead_note(self) -> object:
        deal = self._deal
        if deal.actions:
            return ""
        if deal.resisted:
            return Text("Tribute refused")
        return "" if deal.terms.previous else Text("Drawn by lot; whoever plays first leads")

    def what_is_legal(self) -> Text:
        deal, top = self._deal, self._deal.top_reading
        if deal.stage is Stage.TRIBUTE:
            return Text("Pay your highest card, wildcards aside")
        if deal.stage is Stage.RETURN:
            return Text("Return any card from 2 to 10")
        if top is None:
            return Text("Lead any play. The heart {level}s are wild", level=deal.level)
        if top.kind is PlayKind.JOKER_BOMB:
            return Text("Nothing beats the four jokers")
        if bomb_tier(top):
            return Text("Play a stronger bomb, or pass")
        return Text("{kind} above {rank}, any bomb, or pass", kind=KINDS[top.kind], rank=top.rank)
