//! The columns of a products file: how each is read into a listing, and written from one.

use dock_app::imports::{Fault, Listing};
use dock_rules::allergen::Declaration;
use dock_rules::calendar::LEAD_DAYS_MAX;
use dock_rules::money::{Cents, PACK_CENTS_MAX, VatRate};
use dock_rules::product::{Deposit, Nutrient, PriceUnit};
use dock_rules::reading::{exact, list_items, read_claim, read_declaration};
use dock_rules::stock::NOT_REPORTED_PACKS;

use crate::table::{Column, Row, cells};

/// Each is under a thousand, so that `1,250` has one reading.
const DEPOSIT_CENTS_MAX: Cents = 99_999;
const FIGURE_MAX: f64 = 999.0;
const GRAMS_MAX: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum ProductColumn {
    Id,
    Name,
    NameFi,
    NameSv,
    NameEn,
    Brand,
    Gtin,
    Origin,
    Labels,
    Category,
    Family,
    Pack,
    Price,
    PriceUnit,
    NonFood,
    Vat,
    Deposit,
    Stock,
    RestockOn,
    Allergens,
    Traces,
    Claims,
    EnergyKcal,
    Fat,
    SaturatedFat,
    Sugars,
    Protein,
    Fibre,
    Salt,
    OnTimePct,
    #[strum(serialize = "co2e_per_kg")]
    Co2ePerKg,
    LeadDays,
    Cutoff,
    Active,
}

impl Column for ProductColumn {
    const REQUIRED: &[Self] = &[Self::Id];
    const OTHER_NAMES: &str = include_str!("product-headers.txt");
    const NEVER_IGNORED: &[&str] =
        &["allerg", "trace", "contains", "maycontain", "jääm", "sisältää", "spårav", "innehålla", "innehåller"];
}

impl ProductColumn {
    /// Sets this column's value from its cell. An empty cell clears it.
    pub fn read(self, row: &Row<Self>, Listing { product, count }: &mut Listing) -> Result<(), Fault> {
        let text = || row.optional(self, cells::text).map(Option::unwrap_or_default);
        let figure =
            |max, units| row.optional(self, |text| cells::number(text, max, units).map(|figure| figure as f32));
        let grams = || figure(GRAMS_MAX, &["g"]);
        match self {
            Self::Id => product.id = row.required(self, cells::id)?.to_owned(),
            Self::Name => product.name = row.required(self, cells::text)?,
            Self::NameFi => product.name_fi = text()?,
            Self::NameSv => product.name_sv = text()?,
            Self::NameEn => product.name_en = text()?,
            Self::Brand => product.brand = text()?,
            Self::Gtin => product.gtin = row.optional(self, cells::id)?.unwrap_or_default().to_owned(),
            Self::Origin => product.origin = text()?,
            Self::Labels => product.labels = distinct(&text()?, str::to_owned),
            Self::Category => product.category = text()?,
            Self::Family => product.given_family = text()?,
            Self::Pack => product.pack = text()?,
            Self::Price => product.price_cents = row.required(self, price)?,
            Self::PriceUnit => product.price_unit = row.optional(self, price_unit)?.unwrap_or_default(),
            Self::NonFood => product.non_food = row.optional(self, cells::yes_or_no)?.unwrap_or(false),
            Self::Vat => product.vat = row.optional(self, vat)?,
            Self::Deposit => product.deposit = row.optional(self, deposit)?,
            Self::Stock => count.packs = row.optional(self, stock)?.flatten(),
            Self::RestockOn => count.restock_on = row.optional(self, cells::date)?,
            Self::Allergens => product.allergens = read_declaration(&text()?),
            Self::Traces => product.traces = read_declaration(&text()?),
            Self::Claims => product.claims = distinct(&text()?, read_claim),
            Self::EnergyKcal => product.nutrition.set(Nutrient::EnergyKcal, figure(FIGURE_MAX, &["kcal"])?),
            Self::Fat => product.nutrition.set(Nutrient::Fat, grams()?),
            Self::SaturatedFat => product.nutrition.set(Nutrient::SaturatedFat, grams()?),
            Self::Sugars => product.nutrition.set(Nutrient::Sugars, grams()?),
            Self::Protein => product.nutrition.set(Nutrient::Protein, grams()?),
            Self::Fibre => product.nutrition.set(Nutrient::Fibre, grams()?),
            Self::Salt => product.nutrition.set(Nutrient::Salt, grams()?),
            Self::OnTimePct => product.on_time_pct = figure(100.0, &["%"])?,
            Self::Co2ePerKg => product.co2e_per_kg = figure(FIGURE_MAX, &[])?,
            Self::LeadDays => product.lead_days = row.optional(self, lead_days)?,
            Self::Cutoff => product.cutoff = row.optional(self, cells::time)?,
            Self::Active => product.retired = !row.optional(self, cells::yes_or_no)?.unwrap_or(true),
        }
        Ok(())
    }

    /// The cell that [`Self::read`] takes back to the same value.
    pub fn write(self, Listing { product, count }: &Listing) -> String {
        let nutrient = |nutrient| or_empty(product.nutrition.get(nutrient));
        let yes_or_no = |truth| if truth { "yes" } else { "no" }.to_owned();
        match self {
            Self::Id => product.id.clone(),
            Self::Name => product.name.clone(),
            Self::NameFi => product.name_fi.clone(),
            Self::NameSv => product.name_sv.clone(),
            Self::NameEn => product.name_en.clone(),
            Self::Brand => product.brand.clone(),
            Self::Gtin => product.gtin.clone(),
            Self::Origin => product.origin.clone(),
            Self::Labels => product.labels.join("|"),
            Self::Category => product.category.clone(),
            Self::Family => product.given_family.clone(),
            Self::Pack => product.pack.clone(),
            Self::Price => euros_text(product.price_cents),
            Self::PriceUnit => price_unit_text(product.price_unit).to_owned(),
            Self::NonFood => yes_or_no(product.non_food),
            Self::Vat => or_empty(product.vat.map(f64::from)),
            Self::Deposit => or_empty(product.deposit.map(deposit_text)),
            Self::Stock => or_empty(count.packs),
            Self::RestockOn => or_empty(count.restock_on),
            Self::Allergens => declaration_text(&product.allergens),
            Self::Traces => declaration_text(&product.traces),
            Self::Claims => product.claims.join("|"),
            Self::EnergyKcal => nutrient(Nutrient::EnergyKcal),
            Self::Fat => nutrient(Nutrient::Fat),
            Self::SaturatedFat => nutrient(Nutrient::SaturatedFat),
            Self::Sugars => nutrient(Nutrient::Sugars),
            Self::Protein => nutrient(Nutrient::Protein),
            Self::Fibre => nutrient(Nutrient::Fibre),
            Self::Salt => nutrient(Nutrient::Salt),
            Self::OnTimePct => or_empty(product.on_time_pct),
            Self::Co2ePerKg => or_empty(product.co2e_per_kg),
            Self::LeadDays => or_empty(product.lead_days),
            Self::Cutoff => or_empty(product.cutoff.map(|time| time.strftime("%H:%M"))),
            Self::Active => yes_or_no(!product.retired),
        }
    }
}

/// Price lists write 0 where the price is to be asked for, and Dock would give such a product away.
pub fn price(text: &str) -> Result<Cents, String> {
    Some(cells::euros(text, PACK_CENTS_MAX)?).filter(|&cents| cents > 0).ok_or_else(|| "is not above zero".into())
}

fn price_unit(text: &str) -> Result<PriceUnit, String> {
    match text.to_lowercase().trim_start_matches(['€', '/']) {
        "pack" | "pakkaus" | "myyntierä" | "förpackning" => Ok(PriceUnit::Pack),
        "kg" | "kilo" => Ok(PriceUnit::Kilo),
        "l" | "litre" | "liter" | "litra" => Ok(PriceUnit::Litre),
        _ => Err("is not pack, kg or l".into()),
    }
}

fn price_unit_text(unit: PriceUnit) -> &'static str {
    match unit {
        PriceUnit::Pack => "pack",
        PriceUnit::Kilo => "kg",
        PriceUnit::Litre => "l",
    }
}

fn vat(text: &str) -> Result<VatRate, String> {
    match cells::number(text, 100.0, &["%"])? {
        percent if 0.0 < percent && percent < 1.0 => Err("looks like a fraction. Write a percent, such as 13.5".into()),
        percent if exact(percent, 100).is_none() => Err("has more than two decimals".into()),
        percent => Ok(percent.into()),
    }
}

fn deposit(text: &str) -> Result<Deposit, String> {
    match text.to_lowercase().as_str() {
        "can" | "tölkki" | "burk" => Ok(Deposit::Can),
        "glass" | "lasi" | "lasipullo" | "glas" => Ok(Deposit::Glass),
        "plastic" | "muovi" | "muovipullo" | "plast" => Ok(Deposit::Plastic),
        word if !word.contains(char::is_numeric) => Err("is not euros, can, glass or plastic".into()),
        _ => cells::euros(text, DEPOSIT_CENTS_MAX).map(Deposit::PerPack),
    }
}

fn deposit_text(deposit: Deposit) -> String {
    match deposit {
        Deposit::PerPack(cents) => euros_text(cents),
        Deposit::Can => "can".into(),
        Deposit::Glass => "glass".into(),
        Deposit::Plastic => "plastic".into(),
    }
}

fn stock(text: &str) -> Result<Option<i64>, String> {
    Ok(Some(cells::whole(text, i64::MAX)?).filter(|&packs| packs < NOT_REPORTED_PACKS))
}

fn lead_days(text: &str) -> Result<u8, String> {
    cells::whole(text, LEAD_DAYS_MAX.into()).map(|days| days as u8)
}

fn distinct(list: &str, read: impl Fn(&str) -> String) -> Vec<String> {
    let mut items = Vec::new();
    for item in list_items(list).map(read) {
        if !item.is_empty() && !items.contains(&item) {
            items.push(item);
        }
    }
    items
}

fn declaration_text(declaration: &Declaration) -> String {
    let known = declaration.known.iter().map(ToString::to_string);
    let words: Vec<String> = known.chain(declaration.unread.iter().cloned()).collect();
    if declaration.stated && words.is_empty() { "none".into() } else { words.join("|") }
}

fn euros_text(cents: Cents) -> String {
    format!("{}.{:02}", cents / 100, cents % 100)
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
