//! Likely mistakes: amounts far above the usual, and rules that the kitchen's people stated.

use serde_json::json;

use super::Case;
use super::goods::about;
use crate::rule::{Finding, Rule};
use crate::usual::{DayTotal, amount_name};

/// Doubts too small to stop the order go to `notes`.
pub(super) fn check(case: &Case<'_>, rules: &mut Vec<Finding>, notes: &mut Vec<Finding>) {
    let Case { basket, holdings, range, binding, .. } = *case;
    let day = DayTotal {
        today: case.calendar.today(case.now),
        basket,
        holdings,
        range,
        not_counted: [case.waiting, case.replaces],
    };
    for doubt in day.doubts() {
        let product = doubt.product;
        if !binding.confirms(&product.family, basket.deliver_on, doubt.total_milli) {
            let (amount, usual) = (amount_name(product, doubt.total_milli), amount_name(product, doubt.usual_milli));
            let details = json!({ "productId": product.id, "name": product.name, "family": product.family, "amount": amount, "usual": usual });
            if doubt.is_minor { &mut *notes } else { &mut *rules }
                .push(Finding::new(Rule::UnusualQuantity, doubt.message()).with(details));
        }
    }
    for stated in case.stated_rules {
        if let Some((product, _)) =
            stated.breach(day).filter(|(_, milli)| !binding.confirms(&stated.id, basket.deliver_on, *milli))
        {
            let mut finding = about(product, Rule::KitchenRule, &format!("breaks the kitchen's rule: {stated}"));
            finding.details["subject"] = json!(stated.subject);
            finding.details["demand"] = json!(stated.demand);
            rules.push(finding);
        }
    }
}
