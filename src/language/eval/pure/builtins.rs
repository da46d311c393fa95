//! Dispatches each pure built-in (one that needs no solver) to its implementation on `Value`s.
//!
//! The match is exhaustive, so a row that is added to the table of built-ins does not compile until
//! it has an arm here.

use super::collections::{self, admit_members, empty_collection, index};
use super::graph6::decoded_graph;
use super::numbers::{self, natural, overflow};
use super::{comparing, drawings, games, graph_builders, graphs, texts};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::board::{Edge, Graph, Wrap};
use crate::engine::game::Compound;
use crate::language::eval::machine::Machine;
use crate::language::ir::{Builtin, gcd, power};
use crate::language::value::{Detail, Subject, Surface, Type, Value};
use crate::theory::mex;

/// Calls a built-in on its evaluated arguments. `ty` is the type of the result.
#[expect(clippy::too_many_lines, reason = "one exhaustive match, with an arm for each built-in")]
pub fn call(
    builtin: Builtin,
    arguments: &[Value],
    ty: &Type,
    machine: &Machine<'_>,
) -> Result<Value> {
    use Builtin as B;
    let budget = machine.budget;
    let first = &arguments[0];
    let rest = &arguments[1..];
    // `graph`, `made` and `members` also charge the budget for reading or building their values.
    let graph = || -> Result<&Graph> {
        let Value::Graph(graph) = first else { unreachable!("on a grid it has code of its own") };
        budget.spend(1 + graph.size() / 8)?;
        Ok(graph)
    };
    let made = |graph: Graph| -> Result<Value> {
        budget.spend(graph.size())?;
        Ok(graph.into())
    };
    let members = || collections::paid_for(first, budget);

    Ok(match builtin {
        B::Identical => (*first == rest[0]).into(),
        B::Tiny => games::tiny(first, machine)?.into(),
        B::Miny => games::tiny(first, machine)?.negative()?.into(),
        B::Conjunctive => games::compound(Compound::Conjunctive, first.items(), machine)?,
        B::Continued => games::compound(Compound::Continued, first.items(), machine)?,
        B::Selective => games::compound(Compound::Selective, first.items(), machine)?,
        B::Impartial => games::compound(Compound::Impartial, arguments, machine)?,
        B::Dicotic => games::compound(Compound::Dicotic, arguments, machine)?,
        B::Other => first.winner().other().into(),

        B::Abs => first.number().abs().into(),
        B::Gcd => gcd(first.int(), rest[0].int()).ok_or_else(overflow)?.into(),
        B::Pow if *ty == Type::Number => {
            numbers::raised(first.number(), rest[0].int(), budget)?.into()
        }
        B::Pow => {
            natural(&rest[0], "the exponent of an int").map_err(|error| {
                error.with_help("for a fraction, give a `number`, as in `pow(2.0, -3)`")
            })?;
            power(first.int(), rest[0].int()).ok_or_else(overflow)?.into()
        }
        B::Isqrt => (natural(first, "the argument of `isqrt`")?.isqrt() as i64).into(),
        B::Floor => numbers::floor(first.number())?.into(),
        B::Ceil => numbers::floor(&-first.number())?.checked_neg().ok_or_else(overflow)?.into(),
        B::Ones => i64::from(natural(first, "the argument of `ones`")?.count_ones()).into(),
        B::Valuation => numbers::valuation(first.int(), rest[0].int())?.into(),
        B::Factorial => numbers::factorial(first)?.into(),
        B::Binomial => numbers::binomial(first, rest[0].int())?.into(),
        B::IsPrime => u64::try_from(first.int()).is_ok_and(numbers::is_prime).into(),
        B::Divisors => Value::list(numbers::divisors(first.int(), budget)?),
        B::Digits => Value::list(numbers::digits(first, rest.first().map_or(10, Value::int))?),
        // The cast makes a negative member too large to affect the mex.
        B::Mex => (mex(first.items().iter().map(|member| member.int() as u64)) as i64).into(),

        B::Len => first.items().len().into(),
        B::Sum if *ty == Type::Game => {
            games::sum(1, first.items(), "it cannot be added", machine)?.into()
        }
        B::Sum if *ty == Type::Number => numbers::total(first.items(), budget)?.into(),
        B::Sum => collections::total_of_cells(members()?)?.into(),
        B::Min if let [second] = rest => first.min(second).clone(),
        B::Max if let [second] = rest => first.max(second).clone(),
        B::Min => members()?.iter().min().ok_or_else(|| empty_collection("min"))?.clone(),
        B::Max => members()?.iter().max().ok_or_else(|| empty_collection("max"))?.clone(),
        B::Count => comparing::count(first, &rest[0], machine)?.into(),
        B::Sort => collections::changed(members()?, <[_]>::sort_unstable),
        B::Reverse => collections::changed(members()?, <[_]>::reverse),
        B::Tally => comparing::tally(members()?, ty, machine)?,
        B::Text => texts::of_symbols(members()?)?,
        B::Set if ty.holds_games() => comparing::set_of_values(members()?, machine)?,
        B::Set => Value::set(members()?.to_vec()),
        B::List => members().map(|_| Value::List(first.items().clone()))?,
        B::Indices => Value::list(0..members()?.len()),
        B::Zip => {
            let pairs = members()?.iter().zip(rest[0].items().iter());
            Value::list(pairs.map(|(a, b)| Value::tuple(vec![a.clone(), b.clone()])))
        }
        B::Repeat => {
            let count = admit_members(natural(&rest[0], "the number of copies")?, budget)?;
            Limit::Collection.admit(count.saturating_mul(first.weight()?))?;
            Value::list(std::iter::repeat_n(first.clone(), count))
        }
        B::Put if ty.is_graph() => graphs::put(graph()?, &rest[0], rest[1].symbol())?,
        B::Put => {
            let at = index(first.items(), rest[0].int())?;
            collections::changed(members()?, |members| members[at] = rest[1].clone())
        }
        B::Remove => {
            let at = index(first.items(), rest[0].int())?;
            collections::without(members()?, at)
        }

        B::Grid => {
            collections::tiled(first, &rest[0], rest.get(1).map(Value::grid), budget)?.into()
        }

        B::Cylinder => first.grid().wrapped(Wrap::Cylinder).into(),
        B::Torus => first.grid().wrapped(Wrap::Torus).into(),

        B::Path => made(graph_builders::path(first)?)?,
        B::Cycle => made(graph_builders::cycle(first)?)?,
        B::Complete if let [n] = rest => made(graph_builders::complete_bipartite(first, n)?)?,
        B::Wheel => made(graph_builders::wheel(first)?)?,
        B::Hypercube => made(graph_builders::hypercube(first)?)?,
        B::GeneralizedPetersen => {
            made(graph_builders::generalized_petersen(first, rest[0].int())?)?
        }
        B::BoxProduct => made(graph()?.box_product(rest[0].graph())?)?,
        B::Complement => made(graph()?.complement()?)?,
        B::Complete => made(graph_builders::complete(first)?)?,
        B::Star => made(graph_builders::star(first)?)?,
        B::Lattice => made(graph_builders::lattice(first, &rest[0])?)?,
        B::Graph => made(graph_builders::from_edges(*ty == Type::Digraph, first, rest.first())?)?,
        B::Graph6 => made(decoded_graph(first.text(), false, "this")?)?,
        B::Distance => graphs::distance(graph()?, &rest[0], &rest[1])?.into(),
        B::Orientations => Value::list(graph()?.orientations(budget)?),
        B::Colourings => {
            Value::list(graph()?.colourings(&super::enumerations::alphabet(&rest[0])?, budget)?)
        }
        B::Vertices => Value::list(graph()?.vertices().iter().map(|vertex| vertex.0)),
        B::Edges => {
            let triple =
                |(u, v, symbol): Edge| Value::Tuple([u.into(), v.into(), symbol.into()].into());
            Value::list(graph()?.edges().map(triple))
        }
        B::Find => {
            let vertices = graph()?.vertices().iter();
            Value::list(
                vertices.filter(|vertex| vertex.1 == rest[0].symbol()).map(|vertex| vertex.0),
            )
        }
        B::Neighbours => graphs::near(graph()?, &rest[0], Graph::neighbours)?,
        B::Successors => graphs::near(graph()?, &rest[0], Graph::successors)?,
        B::Predecessors => graphs::near(graph()?, &rest[0], Graph::predecessors)?,
        B::Degree => {
            graph().and_then(|graph| Ok(graph.degree(graphs::index_of(graph, &rest[0])?)))?.into()
        }
        B::Swap => graphs::swapped(graph()?, rest[0].symbol(), rest[1].symbol())?.into(),
        B::Without => graphs::induced(graph()?, &rest[0], false).into(),
        B::Only => graphs::induced(graph()?, &rest[0], true).into(),
        B::Cut => graphs::cut(graph()?, &rest[0])?.into(),
        B::Join => graphs::joined(graph()?.clone(), graph_builders::edge(&rest[0])?)?,
        B::Components => Value::list(graph()?.components()),
        B::Reach => graph().map(|graph| graph.reach(graphs::indices_of(graph, &rest[0])))?.into(),
        B::Canonical if !ty.is_graph() => graphs::canonical_set_system(first.items(), budget)?,
        B::Canonical => graph()?.canonical(budget)?.into(),

        B::Chequered => drawings::board(first, Surface::Chequered),
        B::Holes => drawings::board(first, Surface::Holes),
        B::Hexagons => drawings::board(first, Surface::Hexagons),
        B::Points => drawings::board(first, Surface::Points),
        B::Dots => drawings::board(first, Surface::Dots),
        B::Numbered => drawings::board(first, Surface::Numbered(rest[0].int())),
        B::Counters => drawings::counters(members()?)?,
        B::Coins => drawings::coins(members()?),
        B::Pits => drawings::pits(members()?, rest[0].items())?,
        B::Grounded => {
            graphs::index_of(graph()?, &rest[0])?;
            drawings::of_subject(Subject::Graph(graph()?.clone(), Some(rest[0].int())))
        }
        B::Glyph => drawings::with_glyph(first, rest)?,
        B::Sides => drawings::with_sides(first, &rest[0])?,
        B::Goal => drawings::with_detail(first, Detail::Goal(rest[0].cell()))?,

        B::Pick => unreachable!("the checker makes it an `if`"),
        B::Read => unreachable!("`compiler` has its code, which needs the call's place"),
        B::Arcs | B::Digraph => unreachable!("the checker makes them `edges` and `graph`"),
        B::NimSum | B::Any | B::All | B::BitAnd | B::BitOr => {
            unreachable!("`scalars` has their code")
        }
        B::Cells | B::Around | B::Ray | B::Slide | B::Group => {
            unreachable!("`cells` has their code")
        }
        B::Rows
        | B::Cols
        | B::Has
        | B::Longest
        | B::Transpose
        | B::Regions
        | B::Flips
        | B::Images => unreachable!("`grids` has their code"),
        B::Partitions
        | B::Subsets
        | B::Product
        | B::Grids
        | B::Graphs
        | B::Trees
        | B::Digraphs
        | B::Permutations
        | B::Words => {
            unreachable!("`enumerations` has their code")
        }
    })
}
