//! What may be bought: categories, claims, nutrition, allergens and substitutes.

use std::collections::BTreeSet;

use serde_json::json;

use super::Case;
use crate::allergen::Allergen;
use crate::holdings::Listing;
use crate::mandate::{Mandate, NutritionRule};
use crate::money::Cents;
use crate::product::Product;
use crate::quote::Line;
use crate::rule::{Finding, Rule};
use crate::text::{listed, same_name};

pub(super) fn check(case: &Case<'_>, rules: &mut Vec<Finding>) {
    for line in &case.basket.lines {
        let product = case.holdings.listing(&line.product_id).product;
        rules.extend(product_findings(case.mandate, product));
        rules.extend(case.binding.findings(product));
        if let Some(original) = &line.substitute_for {
            rules.extend(substitution_finding(case.mandate, line, product, case.holdings.listing(original)));
        }
    }
}

pub(super) fn about(product: &Product, rule: Rule, cause: &str) -> Finding {
    Finding::new(rule, format!("{} ({}) {cause}.", product.name, product.id))
        .with(json!({ "productId": product.id, "name": product.name }))
}

/// Why `mandate` forbids `product`, whatever the amount or day. Empty if it does not.
pub fn product_findings(mandate: &Mandate, product: &Product) -> Vec<Finding> {
    let mut findings = Vec::new();
    if product.retired {
        findings.push(about(product, Rule::NotSold, "is no longer sold"));
    }
    let named = |category: &String| !product.category.is_empty() && same_name(category, &product.category);
    if mandate.categories.as_ref().is_some_and(|allowed| !allowed.iter().any(named)) {
        let cause = match product.category.as_str() {
            "" => "has no category, and the mandate allows only some".to_owned(),
            category => format!("is in the category {category}, which the mandate does not allow"),
        };
        findings.push(about(product, Rule::Category, &cause));
    }
    if product.non_food {
        return findings;
    }
    let required_claims = mandate.required_claims.iter().filter(|required| required.categories.covers(product));
    findings.extend(required_claims.filter_map(|required| claim_finding(&required.claim, product)));
    let nutrition_rules = mandate.nutrition_rules.iter().filter(|rule| rule.categories.covers(product));
    findings.extend(nutrition_rules.filter_map(|rule| nutrition_finding(rule, product)));
    findings.extend(allergen_finding(&mandate.forbidden_allergens, product));
    findings
}

pub fn claim_finding(claim: &str, product: &Product) -> Option<Finding> {
    (!product.non_food && !product.has_claim(claim))
        .then(|| about(product, Rule::RequiredClaims, &format!("is not declared {claim}, which is required")))
}

fn nutrition_finding(rule: &NutritionRule, product: &Product) -> Option<Finding> {
    let nutrient = rule.nutrient;
    let cause = match (product.nutrition.get(nutrient), rule.min, rule.max) {
        (None, ..) => format!("does not declare its {nutrient}, which the mandate limits"),
        (Some(figure), _, Some(max)) if figure > max => {
            format!("has {figure} {nutrient} per 100 g or ml, above the {max} allowed")
        }
        (Some(figure), Some(min), _) if figure < min => {
            format!("has {figure} {nutrient} per 100 g or ml, below the {min} required")
        }
        _ => return None,
    };
    Some(about(product, Rule::NutritionRules, &cause))
}

/// Why `product` cannot be served where `forbidden` are to be avoided.
pub fn allergen_finding(forbidden: &BTreeSet<Allergen>, product: &Product) -> Option<Finding> {
    if forbidden.is_empty() || product.non_food {
        return None;
    }
    let present = product.allergens_among(forbidden);
    if !present.is_empty() {
        let certain = present.iter().all(|allergen| product.allergens.known.contains(allergen));
        let verb = if certain { "contains" } else { "may contain" };
        return Some(about(
            product,
            Rule::ForbiddenAllergens,
            &format!("{verb} {}, which is forbidden", listed(present, "and")),
        ));
    }
    (!product.allergens_declared()).then(|| {
        let cause =
            format!("has no readable allergen declaration, so {} cannot be ruled out", listed(forbidden, "and"));
        about(product, Rule::AllergenEvidence, &cause)
    })
}

fn substitution_finding(mandate: &Mandate, line: &Line, product: &Product, original: &Listing<'_>) -> Option<Finding> {
    let increase = price_increase_pct((product, line.unit_price_cents), (original.product, original.price.pack_cents))
        .filter(|_| original.is_sold);
    let cause = match (mandate.substitutions.filter(|terms| terms.allowed), increase) {
        _ if product.family != original.product.family => "is another kind of product".to_owned(),
        (None, _) => "the mandate lets no substitute through without a sign-off".to_owned(),
        (_, None) => "their prices cannot be compared".to_owned(),
        (Some(terms), Some(pct)) if pct > terms.max_price_increase_pct + 1e-9 => {
            format!("costs {pct:.1} % more, where the mandate allows {} %", terms.max_price_increase_pct)
        }
        _ => return None,
    };
    let mut finding =
        about(product, Rule::Substitution, &format!("stands in for {}, and {cause}", original.product.name));
    finding.details["substituteFor"] = json!(original.product.id);
    finding.details["originalName"] = json!(original.product.name);
    Some(finding)
}

/// By the kilo, litre or piece; by the pack only where both packs are written alike.
pub fn price_increase_pct(substitute: (&Product, Cents), original: (&Product, Cents)) -> Option<f64> {
    let size_ratio = match (substitute.0.content, original.0.content) {
        (Some(new), Some(old)) if new.total.unit == old.total.unit => old.total.amount() / new.total.amount(),
        (None, None) if !original.0.pack.is_empty() && same_name(&substitute.0.pack, &original.0.pack) => 1.0,
        _ => return None,
    };
    (original.1 > 0).then(|| (substitute.1 as f64 * size_ratio / original.1 as f64 - 1.0) * 100.0)
}
