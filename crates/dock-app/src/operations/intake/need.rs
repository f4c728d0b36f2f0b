//! A need as an agent submits it.

use dock_advice::intake::Intake;
use dock_rules::allergen::Allergen;
use dock_rules::binding::MustHaves;
use dock_rules::quantity::Quantity;
use dock_rules::quote::LINES_MAX;
use dock_rules::reading::read_claim;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::intake::WantedItem;
use crate::operations::fields::{Claims, Day, Id, Words};
use crate::{Error, Result};

/// One item with its quantity, or a list of them in `items`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Need {
    item: Option<Thing>,
    /// Exactly as the buyer said it. Do not convert or correct it.
    quantity: Option<Quantity>,
    #[serde(default)]
    #[schemars(length(max = LINES_MAX))]
    items: Vec<Listed>,
    /// That very day. Default: the earliest.
    deliver_on: Option<Day>,
    /// That day at the latest.
    deliver_by: Option<Day>,
    #[serde(default)]
    required_claims: Claims,
    #[serde(default)]
    forbidden_allergens: Vec<Allergen>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Listed {
    item: Thing,
    quantity: Option<Quantity>,
    #[serde(default)]
    required_claims: Claims,
    #[serde(default)]
    forbidden_allergens: Vec<Allergen>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Thing {
    /// The buyer's own words, without the amount.
    text: Option<Words>,
    product_id: Option<Id>,
    category: Option<Words>,
    brand: Option<Words>,
    #[serde(default)]
    required_claims: Claims,
    #[serde(default)]
    forbidden_allergens: Vec<Allergen>,
}

fn must_haves(claims: &Claims, allergens: Vec<Allergen>) -> MustHaves {
    MustHaves {
        claims: claims.0.iter().map(|claim| read_claim(claim)).collect(),
        forbidden_allergens: allergens.into_iter().collect(),
    }
}

impl Need {
    /// The items, and an intake that has all but them.
    pub fn into_parts(self) -> Result<(Vec<WantedItem>, Intake)> {
        let mut intake = Intake::default();
        (intake.deliver_on, intake.deliver_by) = (self.deliver_on.map(|day| day.0), self.deliver_by.map(|day| day.0));
        intake.must_haves = must_haves(&self.required_claims, self.forbidden_allergens);
        if intake.deliver_on.zip(intake.deliver_by).is_some_and(|(on, by)| on > by) {
            return Err(Error::invalid("need.deliverBy", "it is before deliverOn; give one of the two"));
        }
        let items = match (self.item, self.items.is_empty(), self.quantity) {
            (Some(item), true, quantity) => vec![item.wanted("need.item", quantity, MustHaves::default())?],
            (None, false, None) => {
                let wanted = |(index, listed): (usize, Listed)| {
                    let own = must_haves(&listed.required_claims, listed.forbidden_allergens);
                    listed.item.wanted(&format!("need.items.{index}.item"), listed.quantity, own)
                };
                self.items.into_iter().enumerate().map(wanted).collect::<Result<_>>()?
            }
            _ => return Err(Error::invalid("need", "give either item and quantity, or items with a quantity in each")),
        };
        Ok((items, intake))
    }
}

impl Thing {
    fn wanted(self, field: &str, quantity: Option<Quantity>, more: MustHaves) -> Result<WantedItem> {
        let (text, product_id) = (self.text.and_then(Words::given), self.product_id.and_then(Id::given));
        if text.is_none() && product_id.is_none() {
            return Err(Error::invalid(field, "it needs a text or a productId"));
        }
        Ok(WantedItem {
            text: text.unwrap_or_default(),
            product_id,
            category: self.category.and_then(Words::given),
            brand: self.brand.and_then(Words::given),
            quantity,
            must_haves: must_haves(&self.required_claims, self.forbidden_allergens).and(&more),
        })
    }
}
