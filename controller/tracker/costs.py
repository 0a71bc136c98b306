"""Every cost, time and threshold of the tracker.

A cost is minus the natural logarithm of a chance, so 2.3 is one in ten and 4.6 one in a hundred.
Nobody has measured a real table: they are estimates, checked against simulated evenings.
Times are in seconds. A scale pairs each upper limit with the cost up to that limit.
"""

from math import inf, log

Scale = tuple[tuple[float, float], ...]


def on(scale: Scale, value: float) -> float:
    return next(cost for limit, cost in scale if value <= limit)


def of(chance: float) -> float:
    """The cost of a chance. No sensor is believed beyond one in a thousand."""
    return -log(min(max(chance, 0.001), 1))


# The beam. Accounts that agree on the open trick differ only in the past, so few are kept.
BEAM = 20
ALIKE = 4
HOPELESS = 12.0
TELLINGS = 6
FACE_CHOICES = 6
# A costlier name is tried only where the rules object to the likelier ones.
CLOSE_READING = 2.5
UNLIKELY_SEAT = 6.5
# With a greater chance than this of having laid some cards, a seat may press for them.
POSSIBLE_SEAT = 0.1
THOROUGH, REVISIONS = 3, 2
# How many batches back a flicker, a press or a shuffle can reach.
RECENT = 24

# Cards that are no play: shown, taken back, parked or put down. By how long they lay.
ASIDE_LYING = 6.5
ASIDE_LIFTED: Scale = ((0.8, 1.0), (3.2, 3.2), (8, 5.0), (inf, ASIDE_LYING))
ASIDE_THROUGH_BREAK, BREAK = 2.2, 25.0
ASIDE_FACE_UP = 1.0
ASIDE_GATHERED = 2.5
ASIDE_PRESSED, ASIDE_PRESSED_LIFTED = 6.0, 2.0
ASIDE_TYPED = 30.0
# The share of that cost where such cards are expected.
SHARE_BEFORE_LEAD, SHARE_WHOLE_HAND, SHARE_AFTER_END, SHARE_THROWN_IN = 0.5, 0.6, 0.5, 0.03
SHARE_SAME_STACK, SAME_STACK_WITHIN = 0.3, 2.0
GATHERED_WITHIN = 2.0
# Plays that are gathered together came so far apart, and lay side by side for so long.
PLAYS_APART, SIDE_BY_SIDE = 0.3, 1.0

# Cards that are a play.
PLAY_LIFTED: Scale = ((0.8, 7.0), (1.4, 4.0), (2.2, 2.2), (3, 1.0), (inf, 0.0))
REST_OF_PLAY: Scale = ((0.9, 1.5), (2.4, 2.3), (4.2, 4.3), (10, 6.5), (inf, 9.0))
READ_LATE, LATE_WITHIN = 4.5, 2.0
PLAY_BESIDE_STACK = 1.5
ANSWERS_LIFTED_PLAY = 4.0
# Part of a play is lifted for no reason, or because the play cannot stand as it is.
PART_TAKEN_BACK, PART_DUE_BACK = 3.5, -1.2
TAKEN_BACK_WITHIN = 15.0
UNFINISHED, UNFINISHED_FOR = 3.0, 4.5
HIDDEN_CARD, FURTHER_HIDDEN_CARD = 5.8, 2.0
UNSEEN_PLAY, UNSEEN_WHILE_BLIND = 8.5, 3.0
FOUL, SHAPELESS_FOUL, MISREAD = 7.8, 10.5, 8.0
# The chances of being newly laid above which a card is likely, clear and beyond doubt.
LIKELY, CLEAR, DOUBTFUL_CARD = 0.5, 0.9, 0.99
# Cards that came together are mostly in doubt for one reason, so the others add this share.
SHARED_DOUBT = 0.3
DOUBTFUL_TRIED = 3
STRAY_CARD, STRAY_AMONG = 7.0, 9
# A stray card is looked for only where the whole batch costs this much.
STRAY_SUSPECTED = UNFINISHED - 0.1

# Cards that were played already and show again. Within a flicker they never left.
FLICKER = 4.0
# A whole hand that goes silent for so long after a break has been picked up.
PICKED_UP = 1.0
FEW_CARDS = 2
OLD_CARD_AT_HOME, OLD_CARD_ELSEWHERE = 6.0, 2.0
PLAY_AMONG_OLD_CARDS, OLD_CARDS_COUNTED, PLAY_OF_CARDS_THAT_STAYED = 2.5, 4, 3.0
TWIN_OF_LIFTED_CARD = 1.2

# Presses and typing.
PRESS_EARLY, PRESS_LATE, PRESS_REPEATED = 1.8, 8.0, 3.0
PRESS_IGNORED, EMPTY_PRESS_IGNORED = 3.0, 1.5
# A habit of pressing is judged as if so many more passes had gone unpressed.
HABIT_DOUBTED, SILENCE_AT_MOST, PASSES_IGNORED_AT_MOST = 2, 5.0, 2
PRESS_FOR_ALL = 2.5
PASS_DISOWNS_CARDS = 4.0
TYPED_OTHERWISE = 2.0

# Guandan.
WEAKER_READING = 1.5
# By the time since the last play, less what each silent pass takes at the quickest.
QUICKEST_PASS = 0.4
QUICK_LEAD: Scale = ((0.5, 6.0), (1.1, 4.0), (1.7, 2.5), (2.3, 0.8), (inf, 0.0))
TRICK_LEFT_LYING = 0.4
UNLIKELY_TRIBUTE: Scale = ((0, 0.0), (1, 3.0), (inf, 8.0))
TRIBUTE_UNSEEN, TRIBUTE_HALF_SEEN, TRIBUTE_LEFT_LYING = 1.4, 3.5, 4.0
TRIBUTE_MISTAKEN = 2.5
RESISTED_UNSEEN, OTHER_FIRST_LEADER = 1.5, 4.5
# Being out with so many cards never seen, in a deal watched whole and in one with gaps.
OUT_UNSEEN: Scale = ((1, 3.3), (2, 6.5), (6, 8.0), (10, 10.0), (inf, 14.0))
OUT_AFTER_GAP: Scale = ((1, 2.5), (2, 3.5), (6, 4.5), (10, 6.0), (inf, 10.0))
OUT_YET_SHOWED_CARDS = 7.0
# Last cards run low, so at least this share of them cannot beat a single.
LAST_CARD_TOO_LOW = 0.3
HAND_THROWN_IN, PLAY_AFTER_END = 0.3, 7.0
LAST_PLAY_LIFTED_FIRST = 3.0
GIVEN_UP = 9.0

# Shengji.
THROW, THROW_CUT_UNSEEN = 1.0, 7.5
THROW_OF: Scale = ((4, THROW), (6, 2.0), (8, 3.5), (inf, 5.0))
VOID = 0.5
OUT_OF_ORDER, WAITING_FOR_CARDS, LEAD_LATE = 1.5, 0.7, 4.0
PLAY_LEFT_BEHIND, TRICK_NOT_GATHERED = 6.0, 3.0
HIDDEN_WINNER = 1.5
BID_UNSEEN, BID_OVERRULED, OTHER_BANKER = 3.0, 7.0, 8.0
TRUMP_UNSEEN = 1.6
KITTY_HALF_READ = 2.0
TRICKS_UNSEEN: Scale = ((1, 8.0), (3, 11.0), (inf, 14.0))
# Naming the cards that nobody saw.
NAMED_AT_MOST = 3
OFF_SUIT, SEEN_IN_KITTY = 2.5, 8.0
GLIMPSED = -2.5
GLIMPSED_WITHIN = 12.0

# The end of a deal.
SURE = 0.9
RIVALS, RIVAL_WITHIN, RIVALS_FOR_TRICKS, RIVAL_WINS_BY = 3, 9.0, 3, 2.0
NEARLY_OVER = 7.0
CALM_WHEN_OVER, CALM_IN_MID_DEAL = 3.0, 14.0
STIR_BEGINS, STIR_ENDS = 1.0, 1.0
PLAYS_AFTER_COMMOTION = 2
LULL, LULL_DISPROVED = 12.0, 2
OLD_CARDS_IN_NEW_DEAL = 5
QUIET_WHEN_OVER, QUIET_WHEN_CLEARED = 45.0, 12.0
# With fewer cards played than this, a shuffle means that the deal was thrown in.
THROWN_IN, THROWN_IN_AFTER_BLINDNESS = 30, 10
# Scanning the hands is given up after a pause, or at a play once this share is dealt.
DEALING_PAUSE, NEARLY_DEALT = 10.0, 0.8
DEALING_LULL, HALF_DEALT = 2.5, 0.5
BACK_IN_HAND = 1.0

# Being lost. A deal is as likely lost as not when what its account leaves out costs this much.
MISFIT_OF_LOST_DEAL, MISFIT_SPREAD, LEAST_TRUST = 65.0, 7.0, 0.2
# The table says that it is lost while so many of the last so many plays are unexplained.
LOST_STRAYS, LOST_AMONG = 4, 6
# With so many plays seen, cards that are shuffled were a deal, whatever became of the account.
PLAYS_OF_A_DEAL = 16

# A sensor that is silent for this long may have missed a play.
BLIND, BLINDNESS_LASTS = 1.5, 10.0
# After that or a restart, the cards that still lie there are seen so soon, and so close together.
SEEN_AGAIN_WITHIN, SEEN_AGAIN_TOGETHER = 1.0, 0.2

# Pads. Counts are of sweeps.
PAD_WINDOW = 8
PAD_HITS, PAD_SLOW_HITS, PAD_SLOW = 3, 2, 0.3
PAD_YOUNG = 3
PAD_SETTLE, PAD_PATIENCE = 0.25, 0.9
# A tag has left once it has been silent so long, and so often that chance would hardly do it.
PAD_GONE_SECONDS, PAD_GONE_CHANCE, PAD_WEAK_GONE = 0.55, 0.0005, 2.5
PAD_FORGET, PAD_REMEMBERS = 1.2, 20.0
# How often a tag that is spread out misses a sweep: at first, at least, at most, and how fast
# that is learned. One on top of another, or in a stack, answers this share as often.
MISS_AT_FIRST, MISS_LEAST, MISS_MOST, MISS_LEARNED = 0.2, 0.14, 0.45, 0.005
READ_CROWDED, READ_STACKED = 0.6, 0.35
CROWDED_SHARE = 0.08
# The odds on spread, by how many other tags of the pad answer faintly.
SPREAD_ODDS: Scale = ((0, 80), (1, 15), (2, 2), (3, 0.3), (inf, 0.03))
LEAST_SPREAD = 0.1
MOVED_WITHIN = 2.5
STIR_SECONDS, STIR_TAGS, STIR_MOVED, STIR_REPORTED_EVERY = 5.0, 36, 10, 1.0
