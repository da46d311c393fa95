"""Matches against the engine, and playtests."""

import json

import pytest
import upstar
from upstar import Left, Match, Player, Right

# A position that is solved gets its reply at once, so this much time is never used.
AMPLE = 60


def test_the_engine_wins_a_won_game_of_nim():
    s = upstar.Session()
    match = Match(s.Nim(3) + s.Nim(5), seconds=AMPLE)
    assessment = match.think()
    assert (assessment.is_solved, assessment.winner, assessment.left_share) == (True, Left, None)
    assert str(assessment) == "Left wins with best play"
    assert match.good_moves() == [assessment.move]
    match.reply()
    assert (repr(match.position), match.mover) == ("Nim(3) + Nim(3)", Right)
    # The session is free between moves.
    assert s.eval("1 + 1") == 2
    while match.moves:
        match.make(1)
        match.reply()
    assert match.ending == "Right cannot move, so Left wins."
    assert match.reply().move is None


def test_an_estimate_is_not_given_as_a_winner():
    s = upstar.Session()
    match = Match(s.eval("Hex(grid(7, 7))"), Right, seconds=0.5)
    assessment = match.think()
    assert (assessment.is_solved, assessment.winner) == (False, None)
    assert assessment.move in match.moves
    assert str(assessment).startswith("Not solved; ")
    assert match.good_moves(seconds=0.05) is None


def test_a_draw_and_a_score_are_solved():
    s = upstar.Session()
    assert Match(s.eval("ConnectFour(grid(3, 4))")).think(AMPLE).winner is Player.Draw
    match = Match(s.Coins([8, 15, 3, 7]), seconds=AMPLE)
    match.reply()
    assert match.standing == "Left leads by 7"
    assert str(match.think()) == "Left wins by 11 with best play"
    assert "are 7 so far" in match.explain().render()


def test_moves_are_made_by_name_and_taken_back():
    match = Match(upstar.Session().Nim(3))
    stale = match.moves[0]
    match.make("take(k = 2)")
    assert repr(match).endswith("Right to move.")
    with pytest.raises(upstar.Error, match="not a move of this turn"):
        match.make(stale)
    assert (match.undo(), match.undo(), repr(match.position)) == (True, False, "Nim(3)")


def test_bad_arguments_are_refused():
    game = upstar.Session().Nim(3)
    with pytest.raises(TypeError, match="needs a Game"):
        Match("Nim(3)")
    with pytest.raises(ValueError, match="Left or Right"):
        Match(game, Player.Draw)
    with pytest.raises(ValueError, match="names none"):
        Match(game).make(4)
    for seconds in [0, -1, float("nan"), float("inf")]:
        with pytest.raises(ValueError, match="positive number"):
            Match(game).think(seconds)


def test_a_playtest_is_a_study_with_its_figures():
    report = upstar.Session().Nim(3).playtest(10)
    assert repr(report).startswith("An estimate from 10 games")
    assert json.loads(report.render("json"))["value"]["first_player"]["share"] == 1
