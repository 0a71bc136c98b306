"""Two sides agreeing on a score from their phones."""

from random import Random

from controller.rules.seats import Team
from controller.table.commands import GiveResult, StopMatch, UndoScore
from controller.table.proposals import Agreement, AnswerRequest, Confirm, SidePhone
from harness.positions import finish


def random_statement(chance, agreement, party):
    result = finish(*chance.sample(range(4), 4))
    statements = [
        GiveResult(len(agreement.sheet), result),
        GiveResult(chance.randint(0, len(agreement.sheet)), result),
        UndoScore(),
        StopMatch(),
        Confirm(agreement.to_confirm(party)),
        Confirm(agreement.unconfirmed),
        *[AnswerRequest(agreement.request, chance.random() < 0.5)] * 2 * bool(agreement.request),
    ]
    return chance.choice(statements)


def test_a_line_that_both_sides_have_accepted_changes_only_if_both_agree():
    granted = 0
    for seed in range(300):
        chance, agreement = Random(seed), Agreement()
        # The sides that have entered or confirmed each line as it stands.
        backers = []
        for _ in range(40):
            party = SidePhone(chance.choice(list(Team)))
            said = random_statement(chance, agreement, party)
            if not (outcome := agreement.after(party, said)):
                continue
            if change := outcome.change:
                sides = {party.team, change.by.team}
                if change.old is not None and len(backers[change.line_index]) == 2:
                    granted += 1
                    assert len(sides) == 2, seed
                backers[change.line_index : change.line_index + 1] = [sides] * (
                    change.new is not None
                )
            for each in said.proposals if isinstance(said, Confirm) else ():
                backers[each.line_index].add(party.team)
            agreement = outcome.agreement
            waiting = [place for place, sides in enumerate(backers) if len(sides) == 1]
            assert sorted(each.line_index for each in agreement.unconfirmed) == waiting, seed
            assert len(agreement.sheet) == len(backers), seed
    assert granted > 100
