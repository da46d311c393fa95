//! The table of the built-in functions that need no solver. `eval` implements them.
//!
//! The help texts are shown to users, and `docs/builtins.md` is generated from them.

super::described! {
    /// A built-in function that rules may use.
    Builtin:
    "Values" {
        Identical "identical" ["(g: game, h: game): bool"]
            "Whether two games are the same position or form, and not only equivalent. The order \
             of a sum does not count."
            "identical(Nim(1) + Nim(1), 0)" => "false";
        Tiny "tiny" ["(g: game): game"]
            "The game {0 || 0 | -g}."
            "tiny(2) == {0 || 0 | -2}" => "true";
        Read "read" ["(written: text): game"]
            "A short game in the notation that CGSuite or cgt-tools prints, where 1*2 is 1 + *2. \
             Signs pasted from a paper are read too."
            "read(\"{2|1*2}\")" => "{2|1+*2}";
        Miny "miny" ["(g: game): game"] "The negative of tiny(g)." "miny(2) + tiny(2)" => "0";
    }
    "Compounds" {
        Conjunctive "conjunctive" ["(games: collection<game>): game"]
            "Move in every part at once. The parts may also be given one by one."
            "value(conjunctive(Nim(2), Nim(3)))" => "*2";
        Continued "continued" ["(games: collection<game>): game"]
            "Move in every part where you can, and in at least one. The others are dropped."
            "value(continued(Kayles(4), Nim(3)))" => "*";
        Selective "selective" ["(games: collection<game>): game"]
            "Move in one or more parts at once."
            "value(selective(Nim(2), Nim(3)))" => "*5";
        Impartial "impartial" ["(g: game): game"]
            "`g` with either player free to make either's moves."
            "value(impartial(Domineering(grid(2, 3))))" => "*";
        Dicotic "dicotic" ["(g: game): game"]
            "`g` with play ending as soon as either player has no move."
            "value(dicotic(Domineering(grid(2, 3))))" => "^";
    }
    "Players and outcomes" {
        Other "other" ["(p: player): player"] "The opponent." "other(Left)" => "Right";
        Pick "pick" ["(p: player, a: T, b: T): T"]
            "`a` for Left and `b` for Right."
            "Right.pick('x', 'o')" => "'o'";
    }
    "Integers" {
        Abs "abs" ["(n: int): int", "(x: number): number"] "The absolute value." "abs(-3)" => "3";
        Gcd "gcd" ["(a: int, b: int): int"] "The greatest common divisor." "gcd(12, 18)" => "6";
        Pow "pow" ["(base: int, exponent: int): int", "(base: number, exponent: int): number"]
            "A power." "pow(2, 10)" => "1024";
        Isqrt "isqrt" ["(n: int): int"] "The square root, rounded down." "isqrt(17)" => "4";
        Floor "floor" ["(x: number): int"]
            "The greatest int that is at most x."
            "floor(-3/2)" => "-2";
        Ceil "ceil" ["(x: number): int"] "The least int that is at least x." "ceil(5/4)" => "2";
        BitAnd "bit_and" ["(a: int, b: int): int"]
            "The binary digits that both have."
            "bit_and(12, 10)" => "8";
        BitOr "bit_or" ["(a: int, b: int): int"]
            "The binary digits that either has."
            "bit_or(12, 10)" => "14";
        Ones "ones" ["(n: int): int"]
            "How many binary digits of a natural number are 1."
            "ones(13)" => "3";
        Valuation "valuation" ["(n: int, p: int): int"]
            "How many times p divides n, which is not 0."
            "valuation(24, 2)" => "3";
        Factorial "factorial" ["(n: int): int"] "The product of 1..n." "factorial(5)" => "120";
        Binomial "binomial" ["(n: int, k: int): int"]
            "The number of ways to choose k of n things."
            "binomial(5, 2)" => "10";
        IsPrime "is_prime" ["(n: int): bool"] "Whether n is a prime." "is_prime(91)" => "false";
        Divisors "divisors" ["(n: int): list<int>"]
            "The positive divisors of a positive n, in increasing order."
            "divisors(12)" => "[1, 2, 3, 4, 6, 12]";
        Digits "digits" ["(n: int, base: int): list<int>", "(n: int): list<int>"]
            "The digits of n, highest first. The base is 10 unless given."
            "digits(11, 2)" => "[1, 0, 1, 1]";
        Mex "mex" ["(xs: collection<int>): int", "(xs: collection<game>): game"]
            "The minimum excluded value: the least natural number that is not a member. The \
             Sprague-Grundy value of a position is the mex of its options' values. Of games that \
             equal nimbers, it is the least nimber that none equals. The members may be given one \
             by one, or as in mex{0, 1}."
            "mex({0, 1, 2, 5})" => "3";
        NimSum "nim_sum" ["(xs: collection<int>): int", "(xs: collection<game>): game"]
            "The xor of the members: the sum of those nimbers. Of games that equal nimbers, it is \
             a nimber."
            "nim_sum([6, 5, 12])" => "15";
        Partitions "partitions" ["(n: int, k: int): list<list<int>>", "(n: int): list<list<int>>"]
            "Each way to write n as positive parts, ascending: as exactly k, or as any number, the \
             fewest first."
            "partitions(5, 2)" => "[[1, 4], [2, 3]]";
    }
    "Collections" {
        Len "len" ["(xs: text): int", "(xs: collection<T>): int", "(q: quotient): int"]
            "The number of members."
            "len(3..7)" => "5";
        Sum "sum" [
            "(xs: collection<int>): int",
            "(xs: collection<number>): number",
            "(xs: collection<game>): game",
            "(xs: collection<cell>): cell",
            "(xs: collection<misere_value>): misere_value"
        ]
            "The sum of the members; zero if there are none."
            "sum(Nim(h) for h in 1..2)" => "Nim(1) + Nim(2)";
        Min "min" ["(xs: collection<T>): T", "(a: T, b: T): T"]
            "The least member, or the least of several arguments."
            "min(4, 2, 3)" => "2";
        Max "max" ["(xs: collection<T>): T", "(a: T, b: T): T"]
            "The greatest member, or the greatest of several arguments."
            "max([1, 5, 2])" => "5";
        Any "any" ["(xs: collection<bool>): bool"]
            "Whether some member is true. It stops at the first."
            "any(n * n == 49 for n in 1..10)" => "true";
        All "all" ["(xs: collection<bool>): bool"]
            "Whether every member is true. It stops at the first that is not."
            "all(n < 5 for n in 1..10)" => "false";
        Count "count" ["(xs: collection<T>, x: T): int"]
            "How many members equal x."
            "count([1, 2, 1], 1)" => "2";
        Tally "tally" ["(xs: collection<T>): list<(T, int)>"]
            "Each distinct member with its count, in order of first appearance. Games count by \
             value."
            "tally([3, 1, 3])" => "[(3, 2), (1, 1)]";
        Sort "sort" ["(xs: collection<T>): list<T>"]
            "The members in increasing order."
            "sort([3, 1, 2])" => "[1, 2, 3]";
        Reverse "reverse" ["(xs: collection<T>): list<T>"]
            "The members from last to first."
            "reverse(1..3)" => "[3, 2, 1]";
        Set "set" ["(xs: collection<T>): set<T>"]
            "The members as a set."
            "set([2, 1, 2])" => "{1, 2}";
        List "list" ["(xs: collection<T>): list<T>"]
            "The members as a list."
            "list({2, 1})" => "[1, 2]";
        Text "text" ["(symbols: collection<symbol>): text"]
            "The symbols as text."
            "text(reverse(\"abc\"))" => "cba";
        Indices "indices" ["(xs: collection<T>): list<int>"]
            "0..len(xs) - 1."
            "indices([7, 7, 7])" => "[0, 1, 2]";
        Zip "zip" ["(xs: collection<T>, ys: collection<U>): list<(T, U)>"]
            "The members in pairs, as far as the shorter goes."
            "zip(1..2, \"ab\")" => "[(1, 'a'), (2, 'b')]";
        Repeat "repeat" ["(x: T, n: int): list<T>"]
            "A list of n copies."
            "repeat(0, 3)" => "[0, 0, 0]";
        Put "put" [
            "(xs: list<T>, i: int, x: T): list<T>",
            "(b: grid, c: cell, s: symbol): grid",
            "(b: grid, c: collection<cell>, s: symbol): grid",
            "(g: graph, v: int, s: symbol): graph",
            "(g: graph, v: collection<int>, s: symbol): graph",
            "(g: graph, e: (int, int, symbol), s: symbol): graph",
            "(g: graph, e: (int, int), s: symbol): graph"
        ]
            "A copy with one member of a list replaced, or with a symbol on some cells of a grid, \
             or on some vertices or an edge of a graph."
            "put([1, 2, 3], 0, 9)" => "[9, 2, 3]";
        Remove "remove" ["(xs: list<T>, i: int): list<T>"]
            "A copy without the member at index i."
            "remove([5, 6, 7], 1)" => "[5, 7]";
        Subsets "subsets" [
            "(xs: set<T>): list<set<T>>",
            "(xs: set<T>, size: int): list<set<T>>",
            "(xs: list<T>): list<list<T>>",
            "(xs: list<T>, size: int): list<list<T>>"
        ]
            "Every subset, the smaller first; or those of one size."
            "subsets([1, 2])" => "[[], [1], [2], [1, 2]]";
        Permutations "permutations" ["(xs: collection<T>): list<list<T>>"]
            "The members in every order of their places."
            "permutations([1, 2])" => "[[1, 2], [2, 1]]";
        Product "product" ["(lists: collection<collection<T>>): list<list<T>>"]
            "The Cartesian product: each way to choose one member from every list."
            "product([[1, 2], [3]])" => "[[1, 3], [2, 3]]";
    }
    "Grids" {
        Grid "grid" [
            "(rows: int, cols: int): grid",
            "(rows: int, cols: int, tile: grid): grid",
            "(picture: grid): grid"
        ]
            "A board of '.', or one covered with copies of a tile; or text as a board."
            "grid(1, 5, \"xo\")" => "\"xoxox\"";
        Cylinder "cylinder" ["(b: grid): grid"]
            "The board with its left and right edges joined."
            "cylinder(\"x.o\")[(0, -1)]" => "'o'";
        Torus "torus" ["(b: grid): grid"]
            "The board with its top and bottom joined too."
            "torus(\"x|.\").has(\".|x\")" => "true";
        Rows "rows" ["(b: grid): int"] "The number of rows." "grid(2, 3).rows" => "2";
        Cols "cols" ["(b: grid): int"] "The number of columns." "grid(2, 3).cols" => "3";
        Cells "cells" ["(b: grid): list<cell>"]
            "Every cell, row by row."
            "grid(1, 2).cells" => "[(0, 0), (0, 1)]";
        Find "find" ["(b: grid, s: symbol): list<cell>", "(g: graph, s: symbol): list<int>"]
            "The cells, or the vertices, that hold a symbol."
            "\"x.|.x\".find('x')" => "[(0, 0), (1, 1)]";
        Around "around" ["(b: grid, c: cell, dirs: collection<cell>): list<cell>"]
            "The cells one step from c that are on the board."
            "grid(2, 2).around((0, 0), orthogonal)" => "[(0, 1), (1, 0)]";
        Ray "ray" ["(b: grid, c: cell, d: cell): list<cell>"]
            "The cells from c, which is left out, to the edge."
            "grid(1, 3).ray((0, 0), east)" => "[(0, 1), (0, 2)]";
        Slide "slide" ["(b: grid, c: cell, dirs: collection<cell>): list<cell>"]
            "The cells reached from c in straight lines over '.' only."
            "\"x.o.\".slide((0, 0), king)" => "[(0, 1)]";
        Group "group" ["(b: grid, c: cell, dirs: collection<cell>): set<cell>"]
            "The cells joined to c through its own symbol. A step joins both ways."
            "\"xx.x\".group((0, 0), orthogonal)" => "{(0, 0), (0, 1)}";
        Regions "regions" ["(b: grid, dirs: collection<cell>, wall: symbol): list<grid>"]
            "Each connected part of the cells that are not `wall`: cropped, with `wall` elsewhere."
            "len(\".#..\".regions(orthogonal, '#'))" => "2";
        Has "has" ["(b: grid, picture: grid): bool"]
            "Whether the picture lies somewhere on the board. '?' matches any symbol."
            "\"x.o\".has(\"x?o\")" => "true";
        Longest "longest" ["(b: grid, s: symbol, dirs: collection<cell>): int"]
            "The length of the longest straight run of a symbol."
            "\"xx.x\".longest('x', king)" => "2";
        Flips "flips" ["(b: grid): list<grid>"]
            "The four reflections that keep the shape, the board itself first."
            "\"xo\".flips[1]" => "\"ox\"";
        Images "images" ["(b: grid): list<grid>"]
            "All eight rotations and reflections, the board itself first. A cylinder has only its \
             flips."
            "len(\"xo\".images)" => "8";
        Transpose "transpose" ["(b: grid): grid"]
            "The board with rows and columns exchanged."
            "\"x|o\".transpose" => "\"xo\"";
        Swap "swap" [
            "(b: grid, s: symbol, t: symbol): grid",
            "(g: graph, s: symbol, t: symbol): graph"
        ]
            "A copy with two symbols exchanged."
            "\"xo.\".swap('x', 'o')" => "\"ox.\"";
    }
    "Graphs" {
        Path "path" ["(n: int): graph"]
            "The path on vertices 0..n - 1."
            "path(3)" => "graph([(0, 1), (1, 2)])";
        Cycle "cycle" ["(n: int): graph"]
            "The cycle on vertices 0..n - 1."
            "cycle(3) == complete(3)" => "true";
        Complete "complete" ["(n: int): graph", "(m: int, n: int): graph"]
            "The complete graph on vertices 0..n - 1; or the first m vertices, each joined to the \
             next n."
            "len(complete(5).edges)" => "10";
        Star "star" ["(n: int): graph"]
            "The centre 0, joined to n leaves."
            "star(2)" => "graph([(0, 1), (0, 2)])";
        Wheel "wheel" ["(n: int): graph"]
            "The centre 0, joined to a cycle on 1..n."
            "wheel(3) == complete(4)" => "true";
        Hypercube "hypercube" ["(n: int): graph"]
            "The numbers of n binary digits, joined where they differ in one."
            "hypercube(3).neighbours(0)" => "{1, 2, 4}";
        GeneralizedPetersen "generalized_petersen" ["(n: int, k: int): graph"]
            "A cycle on 0..n - 1, with a spoke from each v to n + v, and those ends joined in \
             steps of k."
            "len(generalized_petersen(5, 2).edges)" => "15";
        BoxProduct "box_product" ["(g: graph, h: graph): graph"]
            "The Cartesian product, numbered row by row, with a row for each vertex of g."
            "box_product(path(2), path(3)) == lattice(2, 3)" => "true";
        Complement "complement" ["(g: graph): graph"]
            "The same vertices, joined exactly where g has no edge."
            "complement(path(3))" => "graph([(0, 2)], 3)";
        Lattice "lattice" ["(rows: int, cols: int): graph"]
            "The grid graph, numbered row by row."
            "lattice(2, 2).neighbours(0)" => "{1, 2}";
        Graph "graph" [
            "(edges: collection<(int, int)>): graph",
            "(edges: collection<(int, int, symbol)>): graph",
            "(edges: collection<(int, int)>, n: int): graph",
            "(edges: collection<(int, int, symbol)>, n: int): graph",
            "(edges: collection<(int, int)>, vertices: collection<int>): graph",
            "(edges: collection<(int, int, symbol)>, vertices: collection<int>): graph"
        ]
            "The graph with these edges. Its vertices are their ends, or 0..n - 1, or those \
             listed, and an edge beyond those is an error. A list may instead name just the \
             vertices that have no edge."
            "graph([(0, 1)], 3).vertices" => "[0, 1, 2]";
        Digraph "digraph" [
            "(arcs: collection<(int, int)>): digraph",
            "(arcs: collection<(int, int, symbol)>): digraph",
            "(arcs: collection<(int, int)>, n: int): digraph",
            "(arcs: collection<(int, int, symbol)>, n: int): digraph",
            "(arcs: collection<(int, int)>, vertices: collection<int>): digraph",
            "(arcs: collection<(int, int, symbol)>, vertices: collection<int>): digraph"
        ]
            "Like `graph`, with each arc from its first end to its second. The functions of graphs \
             apply to it."
            "digraph([(1, 0)], 3)" => "digraph([(1, 0)], 3)";
        Arcs "arcs" ["(g: digraph): list<(int, int, symbol)>"]
            "The arcs, each with its tail first."
            "digraph([(1, 0)]).arcs" => "[(1, 0, '.')]";
        Successors "successors" ["(g: digraph, v: int): set<int>"] "The heads of the arcs from v."
            "digraph([(0, 1), (1, 2)]).successors(1)" => "{2}";
        Predecessors "predecessors" ["(g: digraph, v: int): set<int>"] "The tails of the arcs to v."
            "digraph([(0, 1), (1, 2)]).predecessors(1)" => "{0}";
        Graph6 "graph6" ["(code: text): graph"]
            "A graph from the graph6 or the sparse6 format."
            "graph6(\"Bw\") == cycle(3)" => "true";
        Vertices "vertices" ["(g: graph): list<int>"]
            "The vertices, in increasing order."
            "path(2).vertices" => "[0, 1]";
        Edges "edges" ["(g: graph): list<(int, int, symbol)>"]
            "The edges, each with its lesser end first."
            "path(2).edges[0]" => "(0, 1, '.')";
        Neighbours "neighbours" ["(g: graph, v: int): set<int>"]
            "The vertices joined to v by an edge."
            "path(3).neighbours(1)" => "{0, 2}";
        Degree "degree" ["(g: graph, v: int): int"]
            "The number of edges at v. A loop counts twice."
            "star(4).degree(0)" => "4";
        Distance "distance" ["(g: graph, u: int, v: int): int"]
            "The number of edges on a shortest path from u to v. There must be one."
            "cycle(6).distance(0, 4)" => "2";
        Without "without" ["(g: graph, vs: collection<int>): graph", "(g: graph, v: int): graph"]
            "The graph less some vertices. The others keep their numbers."
            "path(3).without([0])" => "graph([(1, 2)])";
        Only "only" ["(g: graph, vs: collection<int>): graph"]
            "The subgraph on some vertices."
            "cycle(4).only([0, 3])" => "graph([(0, 3)])";
        Cut "cut" [
            "(g: graph, e: (int, int, symbol)): graph",
            "(g: graph, e: (int, int)): graph",
            "(g: graph, es: collection<(int, int, symbol)>): graph",
            "(g: graph, es: collection<(int, int)>): graph"
        ]
            "The graph less one edge, or less each of several."
            "cycle(3).cut((0, 2)) == path(3)" => "true";
        Join "join" ["(g: graph, e: (int, int, symbol)): graph", "(g: graph, e: (int, int)): graph"]
            "The graph with one more edge, and its ends if they are new."
            "path(3).join((0, 2)) == cycle(3)" => "true";
        Components "components" ["(g: graph): list<graph>"]
            "The connected parts, whichever way any arcs point."
            "len(path(5).without([2]).components)" => "2";
        Reach "reach" ["(g: graph, vs: collection<int>): graph", "(g: graph, v: int): graph"]
            "The part that can be reached from some vertices."
            "path(4).cut((1, 2)).reach([0])" => "graph([(0, 1)])";
        Canonical "canonical" ["(g: graph): graph", "(sets: set<set<int>>): set<set<int>>"]
            "A graph or a family of sets relabelled from 0, so that isomorphic ones are equal."
            "star(2).canonical == path(3).canonical" => "true";
    }
    "Drawings" {
        Chequered "chequered" ["(b: grid): drawing"]
            "For `show`: a board of light and dark squares, as in chess."
            "chequered(\"x.|.o\")" => "chequered(\"x.|.o\")";
        Holes "holes" ["(b: grid): drawing"]
            "For `show`: an upright frame of round holes, as in Connect Four."
            "holes(\"..|xo\")" => "holes(\"..|xo\")";
        Points "points" ["(b: grid): drawing"]
            "For `show`: a board whose cells are the crossings of lines, as in Go."
            "points(\"x.|.o\")" => "points(\"x.|.o\")";
        Dots "dots" ["(b: grid): drawing"]
            "For `show`: dots, lines and boxes. A cell whose row and column are both even is a dot, \
             one with both odd is a box, and any other is a line, which is drawn unless it is '.'."
            "dots(\"+#+|._.|+.+\")" => "dots(\"+#+|._.|+.+\")";
        Numbered "numbered" ["(b: grid, first: int): drawing"]
            "For `show`: squares that are numbered from `first`, in reading order."
            "numbered(\".o.o\", 1)" => "numbered(\".o.o\", 1)";
        Hexagons "hexagons" ["(b: grid): drawing"]
            "For `show`: a board of hexagons, whose neighbours are those of `hex`."
            "hexagons(\"x.|.o\")" => "hexagons(\"x.|.o\")";
        Counters "counters" ["(rows: list<int>): drawing"]
            "For `show`: rows of so many counters."
            "counters([3, 1])" => "counters([3, 1])";
        Coins "coins" ["(values: list<int>): drawing"]
            "For `show`: a row of coins, each with its value on it."
            "coins([5, 13])" => "coins([5, 13])";
        Pits "pits" ["(lefts: list<int>, rights: list<int>): drawing"]
            "For `show`: the seeds in Left's pits and in Right's, each in the order of sowing."
            "pits([4, 0], [1, 13])" => "pits([4, 0], [1, 13])";
        Grounded "grounded" ["(g: graph, v: int): drawing"]
            "For `show`: a graph that stands on the ground, which is the vertex v."
            "grounded(path(2), 0)" => "grounded(graph([(0, 1)]), 0)";
        Glyph "glyph" [
            "(d: drawing, symbols: text, name: text): drawing",
            "(b: grid, symbols: text, name: text): drawing",
            "(g: graph, symbols: text, name: text): drawing",
            "(d: drawing, s: symbol, name: text): drawing",
            "(b: grid, s: symbol, name: text): drawing",
            "(g: graph, s: symbol, name: text): drawing",
            "(d: drawing, name: text): drawing",
            "(b: grid, name: text): drawing",
            "(g: graph, name: text): drawing"
        ]
            "For `show`: draws some symbols as a piece, such as a \"queen\" or a \"pawn\". Without \
             symbols, it is for counters, and for the piece that a move puts on a place that it \
             covers or removes."
            "glyph(\"x.o\", \"xo\", \"pawn\")" => "glyph(\"x.o\", \"xo\", \"pawn\")";
        Sides "sides" ["(d: drawing, p: player): drawing", "(b: grid, p: player): drawing"]
            "For `show`: gives the top and bottom of a board the colour of p, and its two sides the \
             other player's."
            "hexagons(\"x.|.o\").sides(Left)" => "sides(hexagons(\"x.|.o\"), Left)";
        Goal "goal" ["(d: drawing, c: cell): drawing", "(b: grid, c: cell): drawing"]
            "For `show`: marks a cell with a flag."
            "goal(\"@..\", (0, 2))" => "goal(\"@..\", (0, 2))";
    }
    "Search" {
        Grids "grids" ["(rows: int, cols: int, symbols: collection<symbol>): list<grid>"]
            "Every board of this size with these symbols. A loop makes them one by one."
            "len(grids(2, 2, \".x\"))" => "16";
        Words "words" ["(symbols: collection<symbol>, n: int): list<text>"]
            "Every text of n of these symbols. A loop makes them one by one."
            "words(\"ab\", 2)" => "[\"aa\", \"ab\", \"ba\", \"bb\"]";
        Graphs "graphs" ["(n: int): list<graph>", "(file: text): list<graph>"]
            "Every simple graph on n vertices, up to isomorphism; or those of a graph6 or sparse6 \
             file. A loop makes them one by one."
            "len(graphs(4))" => "11";
        Digraphs "digraphs" ["(n: int): list<digraph>", "(file: text): list<digraph>"]
            "Every simple digraph on n vertices, up to isomorphism; or those of a digraph6 file. A \
             loop makes them one by one."
            "len(digraphs(4))" => "218";
        Orientations "orientations" ["(g: graph): list<digraph>"]
            "Every way to direct the edges, up to isomorphism."
            "len(orientations(complete(4)))" => "4";
        Colourings "colourings" ["(g: graph, symbols: collection<symbol>): list<graph>"]
            "Every way to put these symbols on the vertices, up to isomorphism."
            "len(colourings(cycle(4), \"xo\"))" => "6";
        Trees "trees" ["(n: int): list<graph>"]
            "Every tree on n vertices, up to isomorphism. A loop makes them one by one."
            "len(trees(6))" => "6";
    }
}
