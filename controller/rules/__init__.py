"""The rules of both games, as pure and immutable values with no clock, randomness or devices.

A deal opens from its `Terms`. `Deal.apply` takes a `Move`, and returns either the next state of the
deal or a `Refusal`. A finished deal has a `Result`, which takes the match's `Standing` on to the
next deal.
"""
