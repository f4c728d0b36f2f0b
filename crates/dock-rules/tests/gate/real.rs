//! Puts a situation before the real gate.

use dock_rules::allergen::{Allergen, Declaration};
use dock_rules::binding::Binding;
use dock_rules::calendar::{Calendar, days_after};
use dock_rules::gate::{self, Case, Decision, QuoteStanding};
use dock_rules::holdings::{Holdings, Listing};
use dock_rules::mandate::{Approver, Mandate, NutritionRule, RequiredClaim, Scope, Substitutions};
use dock_rules::order::Order;
use dock_rules::pack::{Content, Measure, Unit};
use dock_rules::product::{Deposit, Nutrient, Product, Range};
use dock_rules::quote::{Basket, Line, Price};
use dock_rules::stock::{Count, Stock};
use jiff::civil::{Date, date};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::situation::{Good, Replaced, Set, Situation, Terms};

const DAY: Date = date(2027, 3, 17);
const CUT_OFF: &str = "2027-03-16T13:00:00Z";
const MONDAY: Date = date(2027, 3, 15);
const FAMILIES: [&str; 2] = ["milk", "bread"];
const AGENT: &str = "agent";

pub fn judge(s: &Situation) -> Decision {
    let products: Vec<_> = s.goods.iter().enumerate().map(product).collect();
    let price = |good: usize| Price::of(&products[good], None);
    let line = |good: usize, packs, original: Option<usize>| {
        Line::new(&products[good], price(good), packs, original.map(|good| good.to_string()))
    };
    let basket = Basket::new(DAY, s.lines.iter().map(|l| line(l.good, l.packs, l.substitute_for)).collect());
    let old = s.replaces.as_ref().map(|old| order(old, Basket::new(DAY, vec![line(old.good, old.packs, None)])));

    let mut holdings = Holdings { spent_cents: [(MONDAY, s.spent_cents)].into(), ..Holdings::default() };
    for (good, product) in products.iter().enumerate() {
        holdings
            .listings
            .insert(&product.id, Listing::new(product, price(good), stock(&s.goods[good]), Default::default()));
    }
    let placed_alone = s.replaces.iter().zip(&old).filter(|(replaced, _)| !replaced.signed);
    let placed_alone = placed_alone.map(|(replaced, old)| (s.goods[replaced.good].family, old.basket.total_cents));
    for (family, cents) in s.alone_cents.into_iter().enumerate().chain(placed_alone) {
        holdings.purchases.entry(FAMILIES[family]).or_default().add_ordered(DAY, "earlier", 1, cents);
    }

    let now = CUT_OFF.parse::<Timestamp>().unwrap() - SignedDuration::from_secs(s.seconds_to_cut_off);
    let expires_at = now + SignedDuration::from_secs(s.quote_seconds_left);
    gate::judge(&Case {
        now,
        calendar: &Calendar::default(),
        mandate: &mandate(&s.terms),
        suspended: s.suspended,
        stated_rules: &[],
        binding: &Binding::default(),
        range: &Shelf(&products),
        basket: &basket,
        quote: Some(QuoteStanding { expires_at, claimed_lines: None }),
        holdings: &holdings,
        waiting: None,
        replaces: old.as_ref(),
        minimum_goods_cents: 0,
        duplicate_of: s.duplicate.then_some("twin"),
    })
}

struct Shelf<'a>(&'a [Product]);

impl Range for Shelf<'_> {
    fn product(&self, id: &str) -> Option<&Product> {
        self.0.iter().find(|product| product.id == id)
    }

    fn is_meant_by(&self, words: &str, product: &Product) -> bool {
        product.family == words
    }
}

fn members<T>(set: Set, all: [T; 3]) -> impl Iterator<Item = T> {
    all.into_iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, member)| member)
}

fn categories(set: Set) -> Vec<String> {
    members(set, ["dairy", "bakery", "produce"]).map(String::from).collect()
}

fn allergens(set: Set) -> impl Iterator<Item = Allergen> {
    members(set, [Allergen::Nuts, Allergen::Soy, Allergen::Fish])
}

fn product((id, good): (usize, &Good)) -> Product {
    let total = good.kilos.map(|kilos| Measure { milli: kilos * 1000, unit: Unit::Kilo });
    let mut product = Product {
        id: id.to_string(),
        category: categories(good.category).concat(),
        family: FAMILIES[good.family].into(),
        content: total.map(|total| Content { total, containers: 1, approximate: false }),
        price_cents: good.price_cents,
        deposit: Some(Deposit::PerPack(good.deposit_cents)),
        non_food: good.non_food,
        retired: good.retired,
        allergens: good.contains.map(|set| Declaration::of(allergens(set))).unwrap_or_default(),
        traces: Declaration::of(allergens(good.traces)),
        claims: good.organic.then(|| "organic".into()).into_iter().collect(),
        ..Product::default()
    };
    product.nutrition.set(Nutrient::Salt, good.salt.map(f32::from));
    product
}

fn stock(good: &Good) -> Stock {
    let (_, waiting_packs, committed_packs) = good.stock.unwrap_or_default();
    let restock_on = good.restock_in.map(|days| days_after(DAY, days));
    let count = Count { packs: good.stock.map(|(count, ..)| count), restock_on };
    Stock { count, count_number: 1, waiting_packs, committed_packs, is_recalled: false }
}

fn mandate(terms: &Terms) -> Mandate {
    let approver = Approver { id: "chef".into(), name: "Chef".into(), role: String::new() };
    let claim = |scope: &Set| RequiredClaim { claim: "organic".into(), categories: Scope(categories(*scope)) };
    let salt = |&(scope, min, max): &(Set, u8, u8)| NutritionRule {
        nutrient: Nutrient::Salt,
        min: Some(min.into()),
        max: Some(max.into()),
        categories: Scope(categories(scope)),
    };
    let substitutions = |pct| Substitutions { allowed: true, max_price_increase_pct: pct as f64 };
    Mandate {
        sub: AGENT.into(),
        per_order_limit_cents: terms.limit_cents,
        weekly_budget_cents: terms.budget_cents,
        approvers: terms.has_approver.then_some(approver).into_iter().collect(),
        categories: terms.categories.map(categories),
        forbidden_allergens: allergens(terms.forbidden).collect(),
        required_claims: terms.organic_in.iter().map(claim).collect(),
        nutrition_rules: terms.salt_in.iter().map(salt).collect(),
        substitutions: terms.substitute_increase_pct.map(substitutions),
        ..Mandate::default()
    }
}

fn order(old: &Replaced, basket: Basket) -> Order {
    let stored = json!({
        "id": "old", "kitchen": "k", "request_id": "r", "agent_id": if old.by_another_agent { "other" } else { AGENT },
        "status": "committed", "placed_at": "2027-03-15T08:00:00Z", "basket": basket, "order_by": CUT_OFF,
        "quote_digest": "", "sign_off": old.signed.then(|| json!({ "rules": [], "approvers": [], "expires_at": CUT_OFF })),
    });
    serde_json::from_value(stored).unwrap()
}
