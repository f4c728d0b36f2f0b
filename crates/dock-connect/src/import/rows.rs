//! Hands one row of each kind of file to its draft.

use dock_app::imports::{
    CatalogueDraft, Entry, Fault, HistoryDraft, KitchensDraft, LexiconDraft, Listing, PricesDraft,
};
use dock_app::kitchens::Details;
use dock_rules::money::{Cents, PACK_CENTS_MAX};
use dock_rules::quote::PACKS_MAX;
use dock_rules::terms::read_weekdays;

use super::product_columns::{self, ProductColumn};
use crate::table::{Column, Row, cells};

const KITCHEN_HEADERS: &str = include_str!("kitchen-headers.txt");

pub fn product(row: &Row<ProductColumn>, draft: &mut CatalogueDraft) -> Result<(), Fault> {
    product_with(row, draft, |listing| read_product(row, listing))
}

pub fn product_with(
    row: &Row<ProductColumn>,
    draft: &mut CatalogueDraft,
    edit: impl FnOnce(&mut Listing) -> Result<(), Fault>,
) -> Result<(), Fault> {
    draft.edit(row.line, row.text(ProductColumn::Id), row.has(ProductColumn::Stock), edit)
}

pub fn read_product(row: &Row<ProductColumn>, listing: &mut Listing) -> Result<(), Fault> {
    row.columns().try_for_each(|column| column.read(row, listing))
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum PriceColumn {
    Kitchen,
    Product,
    Price,
}

impl Column for PriceColumn {
    const REQUIRED: &[Self] = &[Self::Kitchen, Self::Product, Self::Price];
    const OTHER_NAMES: &str = KITCHEN_HEADERS;
}

pub fn price(row: &Row<PriceColumn>, draft: &mut PricesDraft) -> Result<(), Fault> {
    let cents = row.required(PriceColumn::Price, product_columns::price);
    draft.set(row.line, row.text(PriceColumn::Kitchen), row.text(PriceColumn::Product), cents)
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum HistoryColumn {
    Kitchen,
    Date,
    Product,
    Quantity,
}

impl Column for HistoryColumn {
    const REQUIRED: &[Self] = &[Self::Kitchen, Self::Date, Self::Product, Self::Quantity];
    const OTHER_NAMES: &str = KITCHEN_HEADERS;
}

pub fn history(row: &Row<HistoryColumn>, draft: &mut HistoryDraft) -> Result<(), Fault> {
    draft.add(
        row.required(HistoryColumn::Kitchen, cells::id)?,
        row.required(HistoryColumn::Date, cells::date)?,
        row.required(HistoryColumn::Product, cells::id)?,
        row.required(HistoryColumn::Quantity, |text| cells::whole(text, PACKS_MAX))?,
    )
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum KitchenColumn {
    Id,
    Name,
    Org,
    Key,
    PeppolId,
    DeliveryDays,
    MinimumOrder,
    DeliveryFee,
}

impl Column for KitchenColumn {
    const REQUIRED: &[Self] = &[Self::Id];
    const OTHER_NAMES: &str = KITCHEN_HEADERS;
}

pub fn kitchen(row: &Row<KitchenColumn>, draft: &mut KitchensDraft) -> Result<(), Fault> {
    let text = |column| row.optional(column, cells::text);
    // An empty cell takes a term away; an absent column leaves it alone.
    let euros = |column| Ok(row.has(column).then_some(row.optional(column, term_cents)?.unwrap_or(0)));
    let kitchen = Details {
        delivery_days: row
            .has(KitchenColumn::DeliveryDays)
            .then_some(row.optional(KitchenColumn::DeliveryDays, read_weekdays)?.unwrap_or_default()),
        minimum_order_cents: euros(KitchenColumn::MinimumOrder)?,
        delivery_fee_cents: euros(KitchenColumn::DeliveryFee)?,
        id: row.required(KitchenColumn::Id, cells::id)?.to_owned(),
        name: text(KitchenColumn::Name)?,
        org: text(KitchenColumn::Org)?,
        key: None,
        peppol_id: row.has(KitchenColumn::PeppolId).then_some(text(KitchenColumn::PeppolId)?.unwrap_or_default()),
    };
    // Passed as it stands, since a cell's fault would quote it, and it may be a private key.
    draft.add(row.line, kitchen, row.text(KitchenColumn::Key))
}

pub fn term_cents(text: &str) -> Result<Cents, String> {
    cells::euros(text, PACK_CENTS_MAX)
}

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum LexiconColumn {
    Kind,
    Parent,
    Family,
    Group,
    En,
    Fi,
    Sv,
    StandIns,
}

impl Column for LexiconColumn {
    const REQUIRED: &[Self] = &[Self::Kind];
    const OTHER_NAMES: &str = "en: english, englanti\nfi: finnish, suomi\nsv: swedish, svenska, ruotsi";
}

pub fn lexicon_entry(row: &Row<LexiconColumn>, draft: &mut LexiconDraft) -> Result<(), Fault> {
    let text = |column| row.optional(column, cells::text).map(Option::unwrap_or_default);
    let entry = Entry {
        kind: row.required(LexiconColumn::Kind, cells::text)?,
        parent: text(LexiconColumn::Parent)?,
        family: text(LexiconColumn::Family)?,
        group: text(LexiconColumn::Group)?,
        en: text(LexiconColumn::En)?,
        fi: text(LexiconColumn::Fi)?,
        sv: text(LexiconColumn::Sv)?,
        stand_ins: text(LexiconColumn::StandIns)?,
    };
    draft.add(row.line, entry)
}
