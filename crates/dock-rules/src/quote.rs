//! A fixed price for some lines and a delivery day.

use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::money::{Cents, PACK_CENTS_MAX, Vat, VatRate, share, vat_by_rate};
use crate::pack::Unit;
use crate::product::{PriceUnit, Product};
use crate::text::is_default;

pub const QUOTE_LIFETIME: SignedDuration = SignedDuration::from_mins(15);
pub const LINES_MAX: usize = 200;
pub const PACKS_MAX: i64 = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub product_id: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pack_size: String,
    /// Packs.
    pub quantity: i64,
    /// One pack, without VAT or deposit.
    pub unit_price_cents: Cents,
    /// Present where the kitchen's own price is lower.
    #[serde(default, skip_serializing_if = "is_default")]
    pub list_unit_price_cents: Option<Cents>,
    /// Without VAT or deposit.
    pub line_total_cents: Cents,
    pub tax_rate_pct: VatRate,
    #[serde(default, skip_serializing_if = "is_default")]
    pub deposit: Option<LineDeposit>,
    /// Priced at a nominal weight, and settled at the delivered one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub estimated: bool,
    /// What the delivered weight is priced at, where a price by the kilo was agreed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kilo_price_cents: Option<Cents>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub substitute_for: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LineDeposit {
    pub unit_cents: Cents,
    pub total_cents: Cents,
}

/// What one pack costs one kitchen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub pack_cents: Cents,
    /// The list price, where the kitchen's own is lower.
    pub list_pack_cents: Option<Cents>,
    /// The price by the kilo that `pack_cents` was rounded from.
    pub kilo_cents: Option<Cents>,
}

/// A kitchen's own price, in the unit that the product was priced by when it was agreed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnPrice {
    pub cents: Cents,
    pub unit: PriceUnit,
}

impl OwnPrice {
    /// `None` if the product's pack no longer says how many of the unit it holds.
    fn pack_cents(self, product: &Product) -> Option<Cents> {
        let unit = match self.unit {
            PriceUnit::Pack => return Some(self.cents),
            PriceUnit::Kilo => Unit::Kilo,
            PriceUnit::Litre => Unit::Litre,
        };
        let total = product.content.map(|content| content.total).filter(|total| total.unit == unit)?;
        Some(share(self.cents, total.milli, 1000)).filter(|cents| *cents <= PACK_CENTS_MAX)
    }
}

impl Price {
    pub fn of(product: &Product, own: Option<OwnPrice>) -> Self {
        let own = own.and_then(|own| Some((own.cents, own.unit, own.pack_cents(product)?)));
        let list = || (product.price_cents, product.price_unit, product.pack_cents(product.price_cents));
        let (cents, unit, pack_cents) = own.unwrap_or_else(list);
        Self { kilo_cents: (unit == PriceUnit::Kilo).then_some(cents), ..Self::against_list(product, pack_cents) }
    }

    pub fn against_list(product: &Product, pack_cents: Cents) -> Self {
        let list = product.pack_cents(product.price_cents);
        Self { pack_cents, list_pack_cents: (pack_cents < list).then_some(list), kilo_cents: None }
    }
}

impl Line {
    pub fn new(product: &Product, price: Price, quantity: i64, substitute_for: Option<String>) -> Self {
        let unit_cents = product.deposit_cents();
        Self {
            product_id: product.id.clone(),
            name: product.name.clone(),
            pack_size: product.pack_size(),
            quantity,
            unit_price_cents: price.pack_cents,
            list_unit_price_cents: price.list_pack_cents,
            line_total_cents: price.pack_cents * quantity,
            tax_rate_pct: product.vat_rate(),
            deposit: (unit_cents > 0).then_some(LineDeposit { unit_cents, total_cents: unit_cents * quantity }),
            estimated: product.is_weighed(),
            kilo_price_cents: price.kilo_cents.filter(|_| product.is_weighed()),
            substitute_for,
        }
    }

    /// What the line counts for against a mandate's limits: goods and deposit.
    pub fn charge_cents(&self) -> Cents {
        self.line_total_cents + self.deposit.map_or(0, |deposit| deposit.total_cents)
    }
}

/// Priced lines for one delivery day: what a quote offers, an order buys and a receipt confirms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Basket {
    #[schemars(with = "String")]
    pub deliver_on: Date,
    pub lines: Vec<Line>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub delivery_fee_cents: Cents,
    /// Goods, deposits and any delivery fee, without VAT.
    pub total_cents: Cents,
    pub vat: Vec<Vat>,
}

impl Basket {
    pub fn deposit_cents(&self) -> Cents {
        self.lines.iter().filter_map(|line| line.deposit).map(|deposit| deposit.total_cents).sum()
    }

    pub fn cents_with_vat(&self) -> Cents {
        self.total_cents + self.vat.iter().map(|vat| vat.vat_cents).sum::<Cents>()
    }

    pub fn new(deliver_on: Date, lines: Vec<Line>) -> Self {
        Self::with_fee(deliver_on, lines, 0)
    }

    pub fn with_fee(deliver_on: Date, lines: Vec<Line>, delivery_fee_cents: Cents) -> Self {
        let total_cents = lines.iter().map(Line::charge_cents).sum::<Cents>() + delivery_fee_cents;
        let vat = vat_by_rate(lines.iter().map(|line| (line.tax_rate_pct, line.line_total_cents)), delivery_fee_cents);
        Self { deliver_on, lines, delivery_fee_cents, total_cents, vat }
    }

    /// Without deposits or fee.
    pub fn goods_cents(&self) -> Cents {
        self.lines.iter().map(|line| line.line_total_cents).sum()
    }

    /// Packs by product, in the order of their ids. A product may be on several lines.
    pub fn packs(&self) -> Vec<(&str, i64)> {
        merged(self.lines.iter().map(|line| (line.product_id.as_str(), line.quantity)))
    }

    pub fn packs_of(&self, product_id: &str) -> i64 {
        self.lines.iter().filter(|line| line.product_id == product_id).map(|line| line.quantity).sum()
    }

    /// `2 × Butter, 1 × Flour and 3 more`.
    pub fn summary(&self) -> String {
        const NAMED_MAX: usize = 3;
        let named: Vec<_> =
            self.lines.iter().take(NAMED_MAX).map(|line| format!("{} × {}", line.quantity, line.name)).collect();
        match self.lines.len() - named.len() {
            0 => named.join(", "),
            more => format!("{} and {more} more", named.join(", ")),
        }
    }
}

/// Adds up the amounts of equal keys, and sorts by key.
pub fn merged<K: Ord>(amounts: impl Iterator<Item = (K, i64)>) -> Vec<(K, i64)> {
    let mut amounts: Vec<_> = amounts.collect();
    amounts.sort_unstable();
    amounts.dedup_by(|next, kept| {
        let same = next.0 == kept.0;
        if same {
            kept.1 += next.1;
        }
        same
    });
    amounts
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Quote {
    pub quote_id: String,
    pub request_id: String,
    pub kitchen: String,
    #[serde(flatten)]
    pub basket: Basket,
    /// The order that buying this quote will replace.
    #[serde(default, skip_serializing_if = "is_default")]
    pub replaces: Option<String>,
    #[schemars(with = "String")]
    pub expires_at: Timestamp,
}
