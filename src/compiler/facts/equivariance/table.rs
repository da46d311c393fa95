//! The typing rules of the operations that commute with a symmetry, each with the reason that it is
//! sound.
//!
//! A signature says: if the operands in the two runs, on a position and on its image, have these
//! equivariance types (see `types`), then the results have this type. An operation that no
//! signature covers ends the proof, unless its operands are the same in both runs. So `[0]` of a
//! reordered list, `min` of vertices and `<` between places are all refused.
//!
//! A wrong signature gives wrong answers. Each rule therefore has a game that it proves, and a
//! *near miss* that it must not, in `fuzzing::facts::near_misses`, and a test fails if one is
//! missing.

use crate::language::ir::{Builtin, Expr, Op};
use crate::language::syntax::ast::Comparison;
use crate::language::value::Type;
use Builtin as B;
use TypePattern::{
    Any, Bag, Board, Edge, Game, Injective, Negated, Permuted, Picture, Place, Same, Sequence,
    Step, Symbol, UndirectedSteps,
};

/// An equivariance type as a signature writes it. Most patterns stand for the type of the same
/// name.
#[derive(Clone, Copy, Debug)]
pub enum TypePattern {
    Same,
    Symbol,
    Place,
    Step,
    /// A collection of steps, in which a step and its opposite count as the same.
    UndirectedSteps,
    Board,
    Picture,
    /// The ends of an edge, perhaps followed by its symbol. The ends may be swapped, unless the
    /// graph is directed.
    Edge,
    Negated,
    Game,
    /// The signature's type variable: any type, but the same one throughout the signature.
    Any,
    /// The signature's type variable, where it must be one to one because the operation tests
    /// values for equality.
    Injective,
    Sequence(&'static TypePattern),
    Permuted(&'static TypePattern),
    Bag(&'static TypePattern),
}

/// The types of one operation's operands, and the type that its results then have.
pub struct Signature {
    pub op: Op,
    pub operands: &'static [TypePattern],
    pub result: TypePattern,
}

/// Some signatures that are sound for one reason.
pub struct Rule {
    /// The name by which the tests give this rule an example and a near miss.
    pub name: &'static str,
    /// Whether the rule is for this overloading of its operations, given the first operand and the
    /// language's type of the result.
    pub applies: fn(&Expr, &Type) -> bool,
    pub signatures: &'static [Signature],
}

const fn op(op: Op, operands: &'static [TypePattern], result: TypePattern) -> Signature {
    Signature { op, operands, result }
}

const fn call(
    builtin: Builtin,
    operands: &'static [TypePattern],
    result: TypePattern,
) -> Signature {
    Signature { op: Op::Builtin(builtin), operands, result }
}

fn always(_: &Expr, _: &Type) -> bool {
    true
}

fn on_a_set(first: &Expr, _: &Type) -> bool {
    matches!(first.ty, Type::Set(_))
}

fn on_a_list(first: &Expr, result: &Type) -> bool {
    matches!(first.ty, Type::List(_) | Type::Text) && *result != Type::Grid
}

fn on_a_grid(first: &Expr, _: &Type) -> bool {
    first.ty == Type::Grid
}

fn on_a_graph(first: &Expr, _: &Type) -> bool {
    first.ty.is_graph()
}

const PLACES: TypePattern = Bag(&Place);
const EQUAL: Op = Op::Compare(Comparison::Equal);
const UNEQUAL: Op = Op::Compare(Comparison::NotEqual);

pub const RULES: &[Rule] = &[
    // A symmetry is one to one, so two values are equal just if their images are.
    Rule {
        name: "equality",
        applies: always,
        signatures: &[
            op(EQUAL, &[Injective, Injective], Same),
            op(UNEQUAL, &[Injective, Injective], Same),
            op(Op::In, &[Injective, Bag(&Injective)], Same),
            call(B::Count, &[Bag(&Injective), Injective], Same),
        ],
    },
    // Union, difference and inclusion are defined by equality alone. The order of a set's members
    // is not kept.
    Rule {
        name: "sets",
        applies: on_a_set,
        signatures: &[
            op(Op::Add, &[Bag(&Injective), Bag(&Injective)], Bag(&Injective)),
            op(Op::Subtract, &[Bag(&Injective), Bag(&Injective)], Bag(&Injective)),
            op(Op::Compare(Comparison::Less), &[Bag(&Injective), Bag(&Injective)], Same),
            op(Op::Compare(Comparison::AtMost), &[Bag(&Injective), Bag(&Injective)], Same),
            op(Op::Compare(Comparison::Greater), &[Bag(&Injective), Bag(&Injective)], Same),
            op(Op::Compare(Comparison::AtLeast), &[Bag(&Injective), Bag(&Injective)], Same),
        ],
    },
    // Equal members in two orders give the same result, if the operation is blind to order or
    // imposes its own.
    Rule {
        name: "totals",
        applies: |first, result| first.ty.member().is_some() && *result != Type::Game,
        signatures: &[
            call(B::Len, &[Bag(&Any)], Same),
            call(B::Any, &[Bag(&Same)], Same),
            call(B::All, &[Bag(&Same)], Same),
            call(B::Sum, &[Bag(&Same)], Same),
            call(B::NimSum, &[Bag(&Same)], Same),
            call(B::Mex, &[Bag(&Same)], Same),
            call(B::Min, &[Bag(&Same)], Same),
            call(B::Max, &[Bag(&Same)], Same),
            call(B::Sort, &[Bag(&Same)], Same),
            call(B::Set, &[Bag(&Same)], Same),
        ],
    },
    // A list's own operations move its members about without looking at them, so members that were
    // at equal indices in the two runs stay at equal indices.
    Rule {
        name: "lists in step",
        applies: on_a_list,
        signatures: &[
            op(Op::Index, &[Sequence(&Any), Same], Any),
            op(Op::Slice, &[Sequence(&Any), Same], Sequence(&Any)),
            op(Op::Slice, &[Sequence(&Any), Same, Same], Sequence(&Any)),
            op(Op::Add, &[Sequence(&Any), Sequence(&Any)], Sequence(&Any)),
            call(B::Put, &[Sequence(&Any), Same, Any], Sequence(&Any)),
            call(B::Remove, &[Sequence(&Any), Same], Sequence(&Any)),
            call(B::Reverse, &[Sequence(&Any)], Sequence(&Any)),
            call(B::Text, &[Sequence(&Any)], Sequence(&Any)),
            call(B::Indices, &[Sequence(&Any)], Same),
        ],
    },
    // To match a picture in a text only compares symbols for equality, and no renaming touches its
    // wildcard.
    Rule {
        name: "pictures in text",
        applies: always,
        signatures: &[
            op(Op::Occurrences, &[Sequence(&Symbol), Sequence(&Symbol)], Same),
            op(
                Op::Rewrite,
                &[Sequence(&Symbol), Same, Sequence(&Symbol), Sequence(&Symbol)],
                Sequence(&Symbol),
            ),
        ],
    },
    // When a list is reordered, each member goes where its index goes.
    Rule {
        name: "reordered lists",
        applies: on_a_list,
        signatures: &[
            op(Op::Index, &[Permuted(&Any), Place], Any),
            call(B::Put, &[Permuted(&Any), Place, Any], Permuted(&Any)),
            call(B::Remove, &[Permuted(&Any), Place], Bag(&Any)),
            call(B::Indices, &[Permuted(&Any)], Permuted(&Place)),
            call(B::Product, &[Permuted(&Bag(&Any))], Bag(&Permuted(&Any))),
        ],
    },
    // These keep every member, or take every choice of members, so the results pair off in some
    // order.
    Rule {
        name: "bags",
        applies: |first, _| first.ty.member().is_some(),
        signatures: &[
            op(Op::Add, &[Bag(&Any), Bag(&Any)], Bag(&Any)),
            call(B::List, &[Bag(&Any)], Bag(&Any)),
            call(B::Sort, &[Bag(&Any)], Bag(&Any)),
            call(B::Reverse, &[Bag(&Any)], Bag(&Any)),
            call(B::Set, &[Bag(&Injective)], Bag(&Injective)),
            call(B::Subsets, &[Bag(&Any)], Bag(&Bag(&Any))),
            call(B::Subsets, &[Bag(&Any), Same], Bag(&Bag(&Any))),
            call(B::Permutations, &[Bag(&Any)], Bag(&Sequence(&Any))),
        ],
    },
    // A turn of the board is an affine map of the cells, and its linear part acts on the steps.
    Rule {
        name: "steps",
        applies: |_, result| result.is_cell(),
        signatures: &[
            op(Op::Add, &[Place, Step], Place),
            op(Op::Add, &[Step, Place], Place),
            op(Op::Add, &[Step, Step], Step),
            op(Op::Subtract, &[Place, Step], Place),
            op(Op::Subtract, &[Place, Place], Step),
            op(Op::Subtract, &[Step, Step], Step),
            op(Op::Multiply, &[Same, Step], Step),
            op(Op::Negate, &[Step], Step),
        ],
    },
    // By its definition, the image of a board has the renamed symbol at the image of each place.
    Rule {
        name: "symbols on a board",
        applies: |first, _| first.ty.is_board(),
        signatures: &[
            op(Op::Index, &[Board, Place], Symbol),
            call(B::Cells, &[Board], PLACES),
            call(B::Vertices, &[Board], PLACES),
            call(B::Find, &[Board, Symbol], PLACES),
            call(B::Put, &[Board, Place, Symbol], Board),
            call(B::Put, &[Board, PLACES, Symbol], Board),
            call(B::Swap, &[Board, Symbol, Symbol], Board),
        ],
    },
    // A turn takes lines to lines and the board to the board. No renaming touches the empty cell,
    // which `slide` reads, nor the wildcard of a picture.
    Rule {
        name: "lines on a grid",
        applies: on_a_grid,
        signatures: &[
            call(B::Around, &[Board, Place, Bag(&Step)], PLACES),
            call(B::Slide, &[Board, Place, Bag(&Step)], PLACES),
            call(B::Ray, &[Board, Place, Step], Sequence(&Place)),
            call(B::Group, &[Board, Place, UndirectedSteps], PLACES),
            call(B::Longest, &[Board, Symbol, UndirectedSteps], Same),
            call(B::Has, &[Picture, Picture], Same),
        ],
    },
    // A relabelling is an isomorphism, and these are defined by adjacency alone.
    Rule {
        name: "adjacency",
        applies: on_a_graph,
        signatures: &[
            call(B::Neighbours, &[Board, Place], PLACES),
            call(B::Successors, &[Board, Place], PLACES),
            call(B::Predecessors, &[Board, Place], PLACES),
            call(B::Degree, &[Board, Place], Same),
            call(B::Distance, &[Board, Place, Place], Same),
            call(B::Components, &[Board], Bag(&Board)),
            call(B::Without, &[Board, Place], Board),
            call(B::Without, &[Board, PLACES], Board),
            call(B::Only, &[Board, PLACES], Board),
            call(B::Reach, &[Board, Place], Board),
            call(B::Reach, &[Board, PLACES], Board),
        ],
    },
    // A graph lists each edge with its lesser end first, which a relabelling may change. It takes
    // the ends of an edge in either order.
    Rule {
        name: "edges",
        applies: |first, result| first.ty.is_graph() || result.is_graph(),
        signatures: &[
            call(B::Edges, &[Board], Bag(&Edge)),
            call(B::Cut, &[Board, Edge], Board),
            call(B::Cut, &[Board, Bag(&Edge)], Board),
            call(B::Join, &[Board, Edge], Board),
            call(B::Put, &[Board, Edge, Symbol], Board),
            call(B::Graph, &[Bag(&Edge)], Board),
            call(B::Graph, &[Bag(&Edge), PLACES], Board),
        ],
    },
    // Negation is linear, and does not change a size.
    Rule {
        name: "negated numbers",
        applies: |_, result| matches!(result, Type::Int | Type::Number),
        signatures: &[
            op(Op::Add, &[Negated, Negated], Negated),
            op(Op::Subtract, &[Negated, Negated], Negated),
            op(Op::Multiply, &[Same, Negated], Negated),
            op(Op::Multiply, &[Negated, Same], Negated),
            op(Op::Multiply, &[Negated, Negated], Same),
            op(Op::Negate, &[Negated], Negated),
            op(Op::Widen, &[Negated], Negated),
            call(B::Sum, &[Bag(&Negated)], Negated),
            call(B::Abs, &[Negated], Same),
        ],
    },
    // The tree of a sum follows from the trees of its parts in any order, and its negative is the
    // sum of theirs.
    Rule {
        name: "sums of games",
        applies: |_, result| *result == Type::Game,
        signatures: &[
            op(Op::Subtract, &[Game, Game], Game),
            op(Op::Multiply, &[Same, Game], Game),
            op(Op::Negate, &[Game], Game),
            call(B::Sum, &[Bag(&Game)], Game),
        ],
    },
];
