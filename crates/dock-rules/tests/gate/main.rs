//! The gate against a short model of the published rules, on generated orders.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod model;
mod real;
mod situation;

use std::cell::RefCell;
use std::collections::BTreeSet;

use dock_rules::gate::{Decision, Outcome};
use dock_rules::rule::Rule;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use self::situation::{Situation, situation, terms};

fn runner() -> TestRunner {
    let rng_seed = RngSeed::Fixed(1);
    TestRunner::new(ProptestConfig { cases: 2000, rng_seed, failure_persistence: None, ..ProptestConfig::default() })
}

/// The two allergen rules count as one, since an undeclared food is refused by the first once its trace is forbidden.
fn fired(decision: &Decision) -> BTreeSet<Rule> {
    let rules = decision.rules.iter().map(|finding| finding.rule);
    rules.map(|rule| if rule == Rule::AllergenEvidence { Rule::ForbiddenAllergens } else { rule }).collect()
}

#[test]
fn the_gate_agrees_with_the_model() {
    let seen = RefCell::new((BTreeSet::new(), BTreeSet::new()));
    let run = runner().run(&situation(), |situation| {
        let (decision, (outcome, rules)) = (real::judge(&situation), model::judge(&situation));
        let mut reported: Vec<_> = decision.rules.iter().map(|finding| finding.rule).collect();
        reported.dedup();
        prop_assert_eq!((decision.outcome, &reported), (outcome, &rules));
        seen.borrow_mut().0.insert(outcome);
        seen.borrow_mut().1.extend(rules);
        Ok(())
    });
    run.unwrap();
    let (outcomes, rules) = seen.into_inner();
    assert_eq!((outcomes.len(), rules.len()), (3, model::RULES), "only these occurred: {outcomes:?}, {rules:?}");
}

#[test]
fn tightening_a_mandate_never_permits_more() {
    let changes = RefCell::new(BTreeSet::new());
    let run = runner().run(&(situation(), terms()), |(loose, more)| {
        let tight = Situation { terms: loose.terms.and(&more), ..loose.clone() };
        let (before, after) = (real::judge(&loose), real::judge(&tight));
        prop_assert!(fired(&before).is_subset(&fired(&after)), "{before:?} became {after:?}");
        changes.borrow_mut().insert((before.outcome, after.outcome));
        prop_assert!(before.outcome <= after.outcome, "{before:?} became {after:?}");
        Ok(())
    });
    run.unwrap();
    use Outcome::*;
    let stricter = [(Committed, PendingApproval), (Committed, Refused), (PendingApproval, Refused)];
    assert!(changes.into_inner().is_superset(&stricter.into()), "tightening seldom mattered");
}
