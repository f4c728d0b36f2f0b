//! The tables of `docs/mandates.md`, a line for each rule. It calls nothing in the gate.
//!
//! It covers placing an order for a kitchen with no history or stated rules. The simulation covers signing.

use dock_rules::gate::Outcome;
use dock_rules::rule::Rule::{self, *};

use crate::situation::{GOODS, Good, Line, Set, Situation};

const REFUSING: usize = 12;
const ASKING: usize = 5;
pub const RULES: usize = REFUSING + ASKING;

/// The outcome, and the rules that fire in the order that they are reported.
pub fn judge(s: &Situation) -> (Outcome, Vec<Rule>) {
    let (terms, old) = (&s.terms, s.replaces.as_ref());
    let goods = || s.lines.iter().map(|line| &s.goods[line.good]);
    let foods = || goods().filter(|good| !good.non_food);
    let applies = |scope: Set, good: &Good| scope == 0 || good.category == 0 || scope & good.category != 0;
    let cost = |good: usize, packs: i64| packs * (s.goods[good].price_cents + s.goods[good].deposit_cents);
    let total: i64 = s.lines.iter().map(|line| cost(line.good, line.packs)).sum();
    let increase = total - old.map_or(0, |old| cost(old.good, old.packs));

    let lacks_claim = |good: &Good| !good.organic && terms.organic_in.iter().any(|scope| applies(*scope, good));
    let is_off_salt = |good: &Good| {
        let is_within = |min, max| good.salt.is_some_and(|salt| (min..=max).contains(&salt));
        terms.salt_in.iter().any(|&(scope, min, max)| applies(scope, good) && !is_within(min, max))
    };
    let is_forbidden = |good: &Good| (good.contains.unwrap_or(0) | good.traces) & terms.forbidden != 0;
    let is_short = |good: usize| {
        let wanted: i64 = s.lines.iter().filter(|line| line.good == good).map(|line| line.packs).sum();
        let own = old.filter(|old| old.good == good).map_or(0, |old| old.packs);
        let stock = s.goods[good].stock.filter(|_| s.goods[good].restock_in.is_none_or(|days| days > 0));
        stock.is_some_and(|(count, waiting, committed)| wanted > own + (count - waiting - committed).max(0))
    };
    let is_split = |family: usize| {
        let lines = s.lines.iter().filter(|line| s.goods[line.good].family == family);
        let (here, earlier) = (lines.map(|line| cost(line.good, line.packs)).sum::<i64>(), s.alone_cents[family]);
        here > 0 && earlier > 0 && here + earlier > terms.limit_cents
    };
    let is_doubtful = |line: &Line| {
        let Some(original) = line.substitute_for else { return false };
        let (new, old) = (&s.goods[line.good], &s.goods[original]);
        let (Some(pct), Some(new_kilos), Some(old_kilos)) = (terms.substitute_increase_pct, new.kilos, old.kilos)
        else {
            return true;
        };
        new.family != old.family || new.price_cents * old_kilos * 100 > old.price_cents * new_kilos * (100 + pct)
    };

    let refusing: [_; REFUSING] = [
        // Past its cut-off an order is nobody's to change, and only that is said.
        (AnotherAgentsOrder, s.seconds_to_cut_off > 0 && old.is_some_and(|old| old.by_another_agent && !old.signed)),
        (AgentSuspended, s.suspended),
        (QuoteExpired, s.quote_seconds_left < 0),
        (NotSold, goods().any(|good| good.retired)),
        (Category, goods().any(|good| terms.categories.is_some_and(|allowed| allowed & good.category == 0))),
        (RequiredClaims, foods().any(lacks_claim)),
        (NutritionRules, foods().any(is_off_salt)),
        (ForbiddenAllergens, foods().any(is_forbidden)),
        (AllergenEvidence, terms.forbidden != 0 && foods().any(|good| good.contains.is_none() && !is_forbidden(good))),
        (CutOff, s.seconds_to_cut_off <= 0),
        (OutOfStock, (0..GOODS).any(is_short)),
        (WeeklyBudget, increase > 0 && s.spent_cents + increase > terms.budget_cents),
    ];
    let asking: [_; ASKING] = [
        (PerOrderLimit, total > terms.limit_cents),
        (SplitOrder, (0..s.alone_cents.len()).any(is_split)),
        (DuplicateOrder, s.duplicate),
        (Substitution, s.lines.iter().any(is_doubtful)),
        (ReplacesSigned, old.is_some_and(|old| old.signed)),
    ];

    let fired = |rules: &[(Rule, bool)]| rules.iter().filter(|rule| rule.1).map(|rule| rule.0).collect::<Vec<_>>();
    let (refusing, asking) = (fired(&refusing), fired(&asking));
    let outcome = match (refusing.is_empty(), asking.is_empty()) {
        (true, true) => Outcome::Committed,
        (true, false) if terms.has_approver => Outcome::PendingApproval,
        _ => Outcome::Refused,
    };
    (outcome, [refusing, asking].concat())
}
