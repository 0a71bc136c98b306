"""Shengji on the shared screen."""

from controller.rules.cards import Cards, Suit, minus
from controller.rules.deal import Stage
from controller.rules.games import Standing
from controller.rules.moves import Play, PlayKind, TrackingMode
from controller.rules.seats import Seat, Team
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.options import TAKEOVER
from controller.rules.shengji.order import pairs_in
from controller.rules.shengji.standing import ShengjiStanding
from controller.rules.shengji.tricks import winner
from controller.table.public_deal import PublicDeal
from controller.ui.views.game import GameView, Guidance, ShownCards
from controller.words.names import KINDS, TRUMPS
from controller.words.text import Text


class ShengjiView(GameView):
    def __init__(self, deal: ShengjiDeal, public: PublicDeal) -> None:
        self._deal, self._public = deal, public

    @staticmethod
    def team_note(standing: Standing, team: Team, playing: Team | None) -> object:
        assert isinstance(standing, ShengjiStanding)
        bankers = playing if standing.banker is None else standing.banker.team
        if bankers is None:
            return ""
        return Text("Bankers") if bankers is team else Text("Attackers")

    @property
    def playing_team(self) -> Team | None:
        return None if self._deal.banker is None else self._deal.banker.team

    @property
    def winning(self) -> Seat | None:
        return self._deal.winning

    @property
    def trump(self) -> tuple[object, bool] | None:
        deal = self._deal
        if deal.mode is TrackingMode.SCORE_ONLY and not deal.trump_named:
            return None
        sign = (deal.trump or Text("NT")) if deal.trump_named else "?"
        return sign, deal.trump in (Suit.HEARTS, Suit.DIAMONDS)

    @property
    def points(self) -> tuple[int, int] | None:
        deal = self._deal
        return (
            None
            if deal.mode is TrackingMode.SCORE_ONLY or deal.stage is Stage.OVER
            else (deal.points, TAKEOVER)
        )

    def title(self, seat: Seat) -> object:
        return Text("Banker") if seat is self._deal.banker else ""

    def count(self, seat: Seat) -> object:
        return ""

    def before_play(self, seat: Seat) -> ShownCards:
        deal = self._deal
        if deal.failed_throw:
            failed = ShownCards(self._in_order(deal.failed_throw), Text("Failed throw"))
            return failed if seat is deal.turn else ShownCards()
        return (
            ShownCards(deal.bid.cards, Text("Bid"))
            if deal.bid and deal.bid.seat is seat
            else ShownCards()
        )

    def show(self, play: Play) -> ShownCards:
        actions = self._deal.actions
        index = next((i for i, action in enumerate(actions) if action is play), None)
        lead = self._deal.to_beat if index is None else actions[index - index % 4]
        assert lead is None or isinstance(lead, Play)
        name = self._lead_name(play) if lead in (None, play) else self._follow_name(play, lead)
        return ShownCards(self._in_order(play.cards), name)

    def _in_order(self, cards: Cards) -> Cards:
        return tuple(sorted(cards, key=self._deal.strength, reverse=True))

    def _lead_name(self, play: Play) -> object:
        order = self._deal.order
        if play.attempted:
            return Text("Failed throw")
        if play.unseen or not order.one_suit(play.cards):
            return ""
        units = order.split(play.cards)
        if len(units) > 1:
            return Text("Throw")
        return {0: KINDS[PlayKind.SINGLE], 1: KINDS[PlayKind.PAIR]}.get(
            units[0].pairs, Text("Tractor")
        )

    def _follow_name(self, play: Play, lead: Play | None) -> object:
        suit = self._deal.order.suit
        suits = {suit[card] for card in play.cards}
        if not (lead and lead.cards):
            return ""
        if suits == {suit[lead.cards[0]]}:
            return Text("Follows")
        # Trumps that lack the lead's shape cannot win, so they are no ruff (毙).
        is_ruff = suits == {None} and winner(self._deal.order, (lead.cards, play.cards)) == 1
        return Text("Ruff") if is_ruff else Text("Discard")

    def guidance(self) -> Guidance:
        deal, hint = self._deal, Text("Get a hint")
        if deal.stage is Stage.BIDDING:
            return self._bidding()
        if deal.stage is Stage.BURYING:
            text = Text("{seat}: take the kitty and bury eight cards", seat=deal.turn)
            return Guidance("bury", text, "", (Text("Buried"), "", hint))
        confirm = Text("Play the cards")
        if deal.stage is Stage.TAKE_BACK:
            text = Text("{seat}'s throw fails", seat=deal.turn)
            return Guidance("take_back", self._take_back(), text, (confirm, "", hint))
        if not (lead := deal.to_beat):
            return Guidance("lead", Text("{seat} leads", seat=deal.turn), "", (confirm, "", hint))
        text = Text("{seat} follows with {count}", seat=deal.turn, count=lead.size)
        if self._public.challengeable:
            advice = Text("Can you beat part of the throw? Say so before you follow")
            return Guidance("follow", text, advice, (confirm, Text("Challenge"), hint))
        return Guidance("follow", text, "", (confirm, "", hint))

    def _bidding(self) -> Guidance:
        deal, pick = self._deal, Text("Pick a bid")
        if deal.bid is None:
            text = Text("To bid, lay a {level} face up", level=deal.level)
            return Guidance("bidding", text, "", (Text("Bid"), Text("Nobody bid"), pick))
        text = Text("{seat} bid: {trump}", seat=deal.bid.seat, trump=TRUMPS[deal.trump])
        advice = Text("{seat} takes the kitty and leads", seat=deal.banker)
        return Guidance("bidding", advice, text, (Text("Bid, or take the kitty"), "", pick))

    def _take_back(self) -> Text:
        if kept := self._public.kept_of_throw:
            back = minus(self._deal.failed_throw, kept)
            return Text("Take back {back} and leave {kept}", back=back, kept=kept)
        return Text("Leave only the beaten part")

    def what_is_legal(self) -> Text:
        deal = self._deal
        if deal.takes_bids:
            return Text(
                "Bid with a {level}; a pair of them, or of jokers, overbids", level=deal.level
            )
        if deal.stage is Stage.NAMING_TRUMP:
            return Text("The banker names a suit, or no trump")
        if deal.stage is Stage.BURYING:
            return Text("Bury any eight cards")
        if deal.stage is Stage.TAKE_BACK:
            return self._take_back()
        if not (lead := deal.to_beat):
            return Text("Lead a single, a pair or a tractor of one suit")
        if lead.unseen:
            return Text("Follow the cards on the table")
        suit = deal.order.suit[lead.cards[0]]
        name = Text("trumps") if suit is None else TRUMPS[suit]
        if pairs_in(lead.cards):
            return Text(
                "Play {count} of {suit}, pairs if you hold them", count=len(lead.cards), suit=name
            )
        return Text("Play {count} of {suit} if you can", count=len(lead.cards), suit=name)
