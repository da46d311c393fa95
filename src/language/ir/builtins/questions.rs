//! The table of the built-ins that need a solver. The module `study` answers them, and the rules of
//! a game may not use them.
//!
//! The help texts are shown to users, and `docs/builtins.md` is generated from them.

super::described! {
    /// A built-in function that solves a game.
    Question:
    "Questions" {
        Outcome "outcome" ["(g: game): outcome"]
            "Who wins with best play: L (Left), R (Right), N (the next player), P (the previous \
             one) or D (a draw). If only one start draws, both results are given, Left's start \
             first."
            "outcome(Nim(3) + Nim(3))" => "P";
        Winner "winner" ["(g: game, first: player): player"]
            "Who wins with best play when `first` starts: Left, Right or Draw."
            "winner(Domineering(grid(2, 2)), Right)" => "Right";
        Value "value" ["(g: game): game"]
            "The canonical form: the simplest game that is equivalent to `g`. For a loopy game it \
             is a stopper, or two sides as `s & t`."
            "value(Domineering(grid(2, 3)))" => "{2|-1/2}";
        Grundy "grundy" ["(g: game): int"]
            "The Sprague-Grundy value: the n for which `g` equals the nimber *n."
            "grundy(Nim(6) + Nim(5))" => "3";
        Misere "misere" ["(g: game): outcome", "(g: misere_value): outcome"]
            "The outcome under misère play, where the last player to move loses."
            "misere(Nim(1) + Nim(1))" => "N";
        Compare "compare" ["(g: game, h: game): text"]
            "How two games are ordered: <, =, > or, if they are confused, ||."
            "compare(^, *)" => "||";
        Distinguish "distinguish" ["(g: game, h: game): game"]
            "A simple game x for which g + x and h + x differ in outcome: the proof that they are \
             not equivalent."
            "distinguish(Nim(1), Nim(2))" => "*";
        Options "options" ["(g: game, p: player): list<game>", "(g: game): list<game>"]
            "The games that a player can move to, without repeats. An impartial game needs no \
             player."
            "options(Nim(2), Left)" => "[Nim(1), Nim(0)]";
        Moves "moves" ["(g: game, p: player): list<(text, game)>", "(g: game): list<(text, game)>"]
            "All of a player's moves, each as its label and its result."
            "len(moves(Domineering(grid(2, 3)), Right))" => "4";
        Winning "winning" [
            "(g: game, p: player): list<(text, game)>",
            "(g: game): list<(text, game)>"
        ]
            "The moves that win. In a game with cycles, only those that make progress."
            "winning(Nim(3) + Nim(5))[0][1]" => "Nim(3) + Nim(3)";
        IsImpartial "is_impartial" ["(g: game): bool"]
            "Whether both players have the same moves everywhere from `g` on."
            "is_impartial(Chomp(2, 3))" => "true";
        IsNormalPlay "is_normal_play" ["(g: game): bool"]
            "Whether the players alternate, and one loses exactly when unable to move. Only such \
             games have values."
            "is_normal_play(Tic())" => "false";
        Positions "positions" ["(g: game, first: player): int"]
            "How many distinct positions alternate play can reach, `g` included."
            "positions(Nim(4), Left)" => "5";
    }
    "Understanding" {
        Why "why" ["(g: game): argument", "(g: game, h: game): argument"]
            "Explains an outcome, or how two games compare, as a textbook would: by a winning \
             move, a mex, a nim-sum or a mirror strategy."
            "why(Nim(0))"
            => "Nim(0) is P: whoever starts loses.\n    ·\nIt has no options, so its value is 0.";
        Tree "tree" [
            "(g: game, first: player): tree",
            "(g: game, first: player, depth: int): tree",
            "(g: game): tree",
            "(g: game, depth: int): tree"
        ]
            "The game tree, with ! on the best moves. With a first player, each node says who \
             wins: +- Left, -+ Right, 00 a draw. Without one, it has its outcome and its value."
            "tree(Nim(1))" => "[N, *] Nim(1)  ●\n└─ take 1 ! -> [P, 0] Nim(0)  ·";
        Strategy "strategy" [
            "(g: game, first: player): tree",
            "(g: game, first: player, depth: int): tree"
        ]
            "The winner's answer to everything that the opponent can try. In a draw, the first \
             player's."
            "strategy(Nim(2), Left)"
            => "[+-] Nim(2)  ●●, Left to move\n└─ Left take 2 ! -> [+-] Nim(0)  ·";
        BestLine "best_line" ["(g: game, first: player): line"]
            "One game of best play, board by board. Unless the game is large, the winner hurries \
             and the loser delays."
            "best_line(Nim(2), Left)"
            => "Left starts from Nim(2)  ●●\n1. Left take 2 -> Nim(0)  ·\n\
                Right cannot move, so Left wins.";
        Playtest "playtest" ["(g: game): playtest", "(g: game, games: int): playtest"]
            "An estimate of whether a game is fair, drawish, long or deep, for one that is too \
             large to solve. The engine plays itself 100 times, or as often as is given. In a list \
             or a table it is one line."
            "[playtest(Nim(3), 8)]"
            => "[estimate: first player 100%, Left 50%, draws 0%, length 1, stronger player 50%]";
    }
    "Temperature" {
        LeftStop "left_stop" ["(g: game): number"]
            "The number that best play reaches first when Left starts."
            "left_stop({3 | 2 || -1})" => "2";
        RightStop "right_stop" ["(g: game): number"]
            "The number that best play reaches first when Right starts."
            "right_stop({3 | 2 || -1})" => "-1";
        Mean "mean" ["(g: game): number"]
            "The mean value, or mast value: what each of many copies of `g` is worth."
            "mean(Domineering(grid(2, 3)))" => "3/4";
        Temperature "temperature" ["(g: game): number"]
            "How hot a game is: the tax on moves at which it freezes. An integer has -1, and m/2^k \
             in lowest terms has -1/2^k."
            "temperature(Domineering(grid(2, 3)))" => "5/4";
        Thermograph "thermograph" ["(g: game): thermograph"]
            "The stops of `g` cooled by each t from 0 up, as two exact walls that meet in a mast. \
             The corners are (value, t)."
            "thermograph({2 | -1})"
            => "mean 1/2, temperature 3/2, left wall (2, 0) (1/2, 3/2), \
                right wall (-1, 0) (1/2, 3/2)";
        Cool "cool" ["(g: game, t: number): game"]
            "Cooling: `g` with a tax of `t` on every move. Cooling by exactly the temperature \
             keeps the infinitesimal; cooling by 1 is chilling."
            "cool({2 | -1}, 1)" => "{1|0}";
        Heat "heat" ["(g: game, t: game): game"]
            "Heating: `g` with a bonus of `t` for every move. Every number stays as it is."
            "heat(*, 2)" => "+-2";
        Overheat "overheat" ["(g: game, s: game, t: game): game"]
            "Overheating from `s` to `t`: the integer n becomes n copies of `s`, and every other \
             move gains `t`. Warming is from 1* to 1."
            "overheat(1/2, 1, 2)" => "{2|-1}";
        Freeze "freeze" ["(g: game): game"]
            "`g` cooled by exactly its temperature: its mean plus an infinitesimal."
            "freeze({2 | -1})" => "1/2*";
    }
    "Values" {
        AtomicWeight "atomic_weight" ["(g: game): game"]
            "The atomic weight, or uppitiness, of an all-small game: how many ups it is worth \
             beside a remote star."
            "atomic_weight(^^ + *2)" => "2";
        Reduced "reduced" ["(g: game): game"]
            "The reduced canonical form: the simplest game that is infinitesimally close to `g`."
            "reduced({2* | -1^})" => "{2|-1}";
        Uptimal "uptimal" ["(g: game): text"]
            "The uptimal expansion: its digits count up, up squared, and so on. A negative digit \
             or one above 9 is in brackets."
            "uptimal({^ | *} + ^*)" => "0.21*";
        Incentives "incentives" ["(g: game, p: player): list<game>"]
            "What each of a player's moves in the canonical form gains for that player."
            "incentives(1/2, Left)" => "[-1/2]";
        Birthday "birthday" ["(g: game): int"]
            "The day on which the value is born: the height of its canonical form."
            "birthday(3/4)" => "3";
        BornBy "born_by" ["(day: int): list<game>"]
            "Every value born by that day, up to day 3, the older ones first."
            "born_by(1)" => "[0, -1, *, 1]";
        OrdinalSum "ordinal_sum" ["(g: game, h: game): game"]
            "The ordinal sum g:h, in which a move in `g` wipes out `h`, as in a Hackenbush stalk. \
             It uses the form of `g`."
            "ordinal_sum(*, 1)" => "^*";
        Norton "norton" ["(g: game, u: game): game"]
            "Norton's product: `g` times a positive unit `u`, such as half of an up."
            "2 * norton(1/2, ^)" => "^";
        NimProduct "nim_product" ["(a: int, b: int): int", "(a: game, b: game): game"]
            "The product in the field of nimbers, of two heap sizes or of two games that equal \
             nimbers."
            "nim_product(2, 3)" => "1";
        IsNumber "is_number" ["(g: game): bool"]
            "Whether the value is a number."
            "is_number(Domineering(grid(2, 5)))" => "true";
        IsInteger "is_integer" ["(g: game): bool"]
            "Whether the value is an integer."
            "is_integer({0 | 1})" => "false";
        IsNimber "is_nimber" ["(g: game): bool"]
            "Whether the value is a nimber *n, which includes 0."
            "is_nimber({0, * | 0, *})" => "true";
        IsInfinitesimal "is_infinitesimal" ["(g: game): bool"]
            "Whether the value lies between every negative and every positive number."
            "is_infinitesimal(tiny(2))" => "true";
        IsAllSmall "is_all_small" ["(g: game): bool"]
            "Whether the value is all-small, or dicotic: wherever play leads, both players can \
             move or neither can."
            "is_all_small(tiny(2))" => "false";
    }
    "Loopy games" {
        Onside "onside" ["(g: game): game"]
            "The stopper that `g` equals if endless play wins for Left."
            "onside(over + under)" => "over";
        Offside "offside" ["(g: game): game"]
            "The stopper that `g` equals if endless play wins for Right."
            "offside(dud)" => "off";
        Sided "sided" ["(s: game, t: game): game"]
            "`s & t`: the onside of `s` with the offside of `t`. Right, starting, must not win `s \
             - t`."
            "sided(1, 0) + 1" => "sided(2, 1)";
        IsStopper "is_stopper" ["(g: game): bool"]
            "Whether alternate play ends from every position of the form."
            "is_stopper(on + off)" => "false";
        GeneralGrundy "general_grundy" ["(g: game): text"]
            "The Grundy value of an impartial game that may have cycles or extra turns: a number; \
             inf, with the finite values of its options; or loony."
            "general_grundy(a{a, 0, *2 | a, 0, *2})" => "inf{0, 2}";
    }
    "Scores" {
        LeftScore "left_score" ["(g: game): number"]
            "Left's points less Right's, with best play, when Left starts a scoring game."
            "left_score(Coins([8, 15, 3, 7]))" => "11";
        RightScore "right_score" ["(g: game): number"]
            "Left's points less Right's, with best play, when Right starts a scoring game."
            "right_score(Coins([1, 9, 1]))" => "7";
    }
    "Compounds" {
        ConwayProduct "conway_product" ["(g: game, h: game): game"]
            "Conway's product, which multiplies numbers and nimbers. It uses the forms of `g` and \
             `h`."
            "conway_product(3/4, -1/2)" => "-3/8";
        Remoteness "remoteness" ["(g: game, first: player): int", "(g: game): int"]
            "How many moves play lasts if the winner hurries and the loser delays. An impartial \
             game needs no player."
            "remoteness(Nim(3) + Nim(3))" => "6";
        Suspense "suspense" ["(g: game, first: player): int", "(g: game): int"]
            "How many moves a short game lasts if the winner delays and the loser hurries."
            "suspense(Nim(3) + Nim(3))" => "2";
    }
    "Misère play" {
        MiserePlay "misere_play" ["(g: game): game"]
            "`g` played so that a player who cannot move wins. It can be explained and played, but \
             has no value or sums."
            "winning(misere_play(Nim(3)))[0][0]" => "take(k = 2)";
        MisereQuotient "misere_quotient" ["(games: collection<game>): quotient"]
            "The misère quotient of some short impartial games, closed under options and sums. \
             `len` gives its order."
            "len(misere_quotient(Kayles(n) for n in 0..12))" => "24";
        Elements "elements" ["(q: quotient): list<text>"]
            "The elements of a quotient, as words in its generators."
            "elements(misere_quotient([Nim(2)]))"
            => "[\"1\", \"a\", \"b\", \"ab\", \"b^2\", \"ab^2\"]";
        PPortion "p_portion" ["(q: quotient): list<text>"]
            "The elements whose sums are P under misère play."
            "p_portion(misere_quotient([Nim(2)]))" => "[\"a\", \"b^2\"]";
        Pretend "pretend" ["(q: quotient, g: game): text"]
            "The element of a sum of a quotient's games. Once a period is proved, a heap may have \
             any size."
            "pretend(misere_quotient([Nim(2)]), Nim(1) + 2 * Nim(2))" => "ab^2";
        Period "period" ["(q: quotient): int"]
            "The least period of the heaps' elements that Plambeck's theorem proves from a \
             quotient, or 0."
            "period(misere_quotient(octal(\"0.75\", n) for n in 0..30))" => "2";
        MisereGrundy "misere_grundy" ["(g: game): int", "(g: misere_value): int"]
            "The misère Grundy value of an impartial game: the n for which g + *n is P under \
             misère play."
            "misere_grundy(Nim(1))" => "0";
        Genus "genus" ["(g: game): text", "(g: misere_value): text"]
            "The genus of an impartial game: its Grundy value, then its misère Grundy values with \
             0, 1, 2, ... heaps of 2 added. The last two repeat."
            "genus(Nim(2))" => "2^20";
        MisereValue "misere_value" ["(g: game): misere_value", "(written: text): misere_value"]
            "The misère canonical form of an impartial game. Such values can be added and compared \
             with each other, but not with games."
            "misere_value(Nim(2)) + misere_value(Nim(1))" => "misere_value(*3)";
    }
}
