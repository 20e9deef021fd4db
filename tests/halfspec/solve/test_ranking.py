"""What a best ranking says about the games, against every order of the players."""

import random
from itertools import permutations

import pytest

import halfspec


def ranked(write, games, **options):
    rows = "".join(f"{winner},{loser},{count}\n" for winner, loser, count in games)
    return halfspec.rank(write("games.csv", "winner,loser,count\n" + rows), **options)


def random_games(seed, players="ABCDEF"):
    rng = random.Random(seed)
    return [(*rng.sample(players, 2), rng.choice((1, 1, 2, 10**9))) for _ in range(16)]


def upsets(order, games):
    return sum(count for winner, loser, count in games if order.index(winner) > order.index(loser))


@pytest.mark.parametrize("seed", range(12))
def test_uniqueness_and_places(write, seed):
    games = random_games(seed)
    result = ranked(write, games, places=True)
    best = [order for order in permutations(result.ranking) if upsets(order, games) <= result.cost]
    assert {upsets(order, games) for order in best} == {result.cost}
    assert (result.ranking in best, result.unique) == (True, len(best) == 1)
    for player, (first, last) in result.places.items():
        places = [order.index(player) + 1 for order in best]
        assert (first, last) == (min(places), max(places))


@pytest.mark.parametrize("seed", range(4))
def test_names_never_break_a_tie(write, seed):
    forwards = ranked(write, random_games(seed, "ABCDEFGHIJ")).ranking
    backwards = ranked(write, random_games(seed, "JIHGFEDCBA")).ranking
    renamed = dict(zip("ABCDEFGHIJ", "JIHGFEDCBA", strict=True))
    assert tuple(map(renamed.get, forwards)) == backwards


def test_a_full_tie_goes_by_first_appearance(write):
    result = ranked(write, [("Zed", "Ann", 1), ("Ann", "Zed", 1)])
    assert (result.ranking, result.unique, result.places) == (("Zed", "Ann"), False, None)
