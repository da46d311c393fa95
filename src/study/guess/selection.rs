//! Chooses the rule for a table. It takes the best rule from each kind of search that the parent
//! module lists, tests the winner on cases beyond the table, and words the answer.

use super::beyond::OutsideCase;
use super::candidates::fit_one_quantity;
use super::conditions::fit_by_conditions;
use super::dataset::{Dataset, Observation};
use super::decomposition::fit_by_parts;
use super::encoding::as_nus;
use super::fit::{FittedRule, better};
use super::formula::RuleFormula;
use super::heaps::HeapFacts;
use super::regions::fit_by_regions;
use super::saltus::fit_with_saltus;
use super::vocabulary::Vocabulary;
use crate::base::budget::{Budget, Stop};
use crate::base::error::Result;
use crate::language::value::{Guess, Rule, RuleProof, Value};
use crate::study::answer::{Entry, ResultTable};

/// How deeply a result may be decomposed into parts. `{n | {0 | -n}}` needs two levels.
const DEEPEST_PART: usize = 3;

/// The guess for a table. Its variables must be ints, and each game among its results must be a
/// value. `look_beyond` solves further cases, and is called only if there is a rule to test.
pub fn best_guess(
    table: &ResultTable,
    vocabulary: &Vocabulary<'_>,
    heaps: &HeapFacts,
    look_beyond: impl FnOnce() -> Result<Vec<OutsideCase>>,
    budget: &Budget,
) -> Result<Guess> {
    let known = table.cases.iter().zip(&table.results).filter_map(|(case, entry)| match entry {
        Entry::Known(result) => Some((case, result)),
        _ => None,
    });
    let known: Vec<_> = known.collect();
    // A variable that has the same value in every case cannot appear in a rule.
    let (columns, fixed): (Vec<usize>, Vec<usize>) = (0..table.variables.len())
        .partition(|&at| known.iter().any(|case| case.0[at] != known[0].0[at]));
    let case = |labels: &[Value], result: &Value| -> Observation {
        (columns.iter().map(|&at| labels[at].int()).collect(), result.clone())
    };
    let cases: Vec<Observation> =
        known.iter().map(|(labels, result)| case(labels, result)).collect();
    let range = |(index, &at): (usize, &usize)| {
        let values = || cases.iter().map(|case| case.0[index]);
        Some((table.variables[at].clone(), values().min()?, values().max()?))
    };
    let ranges = columns.iter().enumerate().filter_map(range).collect();
    let mut guess = Guess {
        known: cases.len(),
        unknown: table.cases.len() - cases.len(),
        ranges,
        rule: None,
        refuted_at: None,
        solution: None,
    };
    if cases.len() < Guess::FEWEST_CASES {
        return Ok(guess);
    }
    let variables: Vec<_> = (0..)
        .zip(&columns)
        .map(|(i, &at)| RuleFormula::Variable(table.variables[at].as_str().into(), i))
        .collect();
    let data = Dataset {
        vocabulary,
        variables: &variables,
        cases: &cases,
        beyond: &[],
        period: heaps.period,
        selector: None,
        budget,
    };
    let Some(mut fit) = best_fit(&data, DEEPEST_PART)? else { return Ok(guess) };

    let mut outside = if fit.proved { Vec::new() } else { look_beyond()? };
    outside.retain(|other| fixed.iter().all(|&at| other.labels[at] == known[0].0[at]));
    outside.sort_by_key(|other| !other.is_asked);
    let asked = outside.partition_point(|other| other.is_asked);
    let beyond: Vec<Observation> =
        outside.iter().map(|other| case(&other.labels, &other.result)).collect();
    // Prefer a rule that holds in all the further cases. Failing that, prefer one that holds in
    // those that the user's open ranges include.
    for trials in [&beyond[..], &beyond[..asked]] {
        if first_counterexample(&fit, trials).is_some() {
            let other = best_fit(&Dataset { beyond: trials, ..data }, DEEPEST_PART)?;
            fit = other.filter(|other| !other.is_in_doubt).unwrap_or(fit);
        }
    }
    guess.rule = Some(rule_of(&fit, &Dataset { beyond: &beyond, ..data }));
    if let Some(index) = first_counterexample(&fit, &beyond) {
        guess.refute(beyond[index].0.to_vec(), index < asked);
    }
    Ok(guess)
}

/// The index of the first of these cases in which a rule is false.
fn first_counterexample(fit: &FittedRule, cases: &[Observation]) -> Option<usize> {
    cases.iter().position(|case| fit.covers(&case.0) && fit.predicts(case) == Some(false))
}

/// The best rule from any kind of search. The costlier searches run only if the others leave room
/// for a better rule. `depth` is the number of levels of parts that may still be tried.
fn best_fit(data: &Dataset<'_>, depth: usize) -> Result<Option<FittedRule>, Stop> {
    let mut best = fit_one_quantity(data)?;
    if best.as_ref().is_none_or(|fit| !fit.proved) {
        best = better(best, fit_by_conditions(data)?);
        if depth > 0 {
            best = better(best, fit_by_parts(data, &|part| best_fit(part, depth - 1))?);
        }
    }
    // Results such as switches may already have a complete rule, with a formula for each option. A
    // period with a constant step (see `saltus`) is still tried for them, as it is often far
    // shorter.
    let is_complete =
        |best: &Option<FittedRule>| best.as_ref().is_some_and(FittedRule::is_complete);
    if !is_complete(&best) || data.cases.iter().any(|case| as_nus(&case.1).is_none()) {
        best = better(best, fit_with_saltus(data)?);
    }
    if !is_complete(&best) {
        best = better(best, fit_by_regions(data)?);
    }
    Ok(best)
}

/// Words a rule as the answer of a `guess`.
fn rule_of(fit: &FittedRule, data: &Dataset<'_>) -> Rule {
    let start = fit.start.as_ref().map(|(measure, least)| (measure.to_string(), *least));
    let guard = match &start {
        Some((measure, least)) => format!(" if {measure} >= {least}"),
        None => String::new(),
    };
    let is_exception =
        |case: &&Observation| !fit.covers(&case.0) && fit.predicts(case) == Some(false);
    let confirms = |case: &&Observation| fit.covers(&case.0) && fit.predicts(case) == Some(true);
    Rule {
        check: format!("check {} {}{guard}", fit.claim, data.vocabulary.clauses),
        claim: [fit.claim.to_string(), guard],
        proof: periodicity_proof(fit, data),
        start,
        period: fit.period.clone().filter(|&(length, _)| length > 1),
        exceptions: data.cases.iter().filter(is_exception).map(|(case, _)| case.to_vec()).collect(),
        fitted: fit.support.fitted,
        confirmed: fit.support.covered.saturating_sub(fit.support.fitted),
        beyond: data.beyond.iter().filter(confirms).count(),
    }
}

/// The proof of a rule about one heap, if a periodicity theorem gives one.
fn periodicity_proof(fit: &FittedRule, data: &Dataset<'_>) -> Option<RuleProof> {
    let period = data.period.filter(|_| fit.proved)?;
    let heaps = data.cases.iter().filter(|known| fit.covers(&known.0));
    let least = heaps.map(|known| known.0[0]).min()?;
    let method = if period.splits {
        "the Guy-Smith periodicity theorem"
    } else {
        "the periodicity theorem for subtraction games"
    };
    Some(RuleProof {
        scope: format!("{} >= {least}", data.variables[0]),
        method: method.into(),
        statement: None,
    })
}
