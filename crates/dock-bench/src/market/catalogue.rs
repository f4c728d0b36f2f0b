//! A catalogue of any size, made by varying the sample wholesaler's products.

use std::collections::BTreeMap;

use anyhow::Result;
use fastrand::Rng;

use super::kitchen::{CATEGORIES, FORBIDDEN_ALLERGENS};

const SAMPLE: &str = include_str!("../../../dock/sample/products.csv");
/// Ample, and still below the count that means "not reported".
const STOCK: std::ops::Range<u32> = 900_000..990_000;
const PRODUCTS_PER_BRAND: usize = 40;
const SYLLABLES: [&str; 20] = [
    "aho", "hal", "jär", "kar", "koi", "kul", "lah", "leh", "met", "nie", "nor", "pel", "ran", "sal", "sjö", "tam",
    "tuu", "val", "vik", "yli",
];
const NAME_COLUMNS: [&str; 3] = ["name", "name_fi", "name_sv"];
/// In the languages of `NAME_COLUMNS`.
const STYLES: [[&str; 3]; 10] = [
    ["classic", "perinteinen", "klassisk"],
    ["catering", "suurkeittiö", "storkök"],
    ["select", "valikoitu", "utvald"],
    ["value", "edullinen", "prisvärd"],
    ["local", "lähituote", "närproducerad"],
    ["seasonal", "sesonki", "säsong"],
    ["chef's choice", "kokin valinta", "kockens val"],
    ["premium", "ensiluokkainen", "premium"],
    ["everyday", "arki", "vardag"],
    ["house", "talon", "husets"],
];
const CASE_SIZES: [u32; 7] = [1, 1, 2, 3, 4, 6, 12];

type Row = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Product {
    pub id: String,
    pub euros: f64,
}

pub struct Catalogue {
    pub csv: Vec<u8>,
    /// Those that the kitchens' mandate allows.
    pub allowed: Vec<Product>,
    /// What buyers look for: a family, or a name in one of the languages.
    pub searches: Vec<String>,
}

pub fn generate(size: usize, rng: &mut Rng) -> Result<Catalogue> {
    let sample: Vec<Row> = csv::Reader::from_reader(SAMPLE.as_bytes()).deserialize().collect::<Result<_, _>>()?;
    let brands: Vec<String> = (0..size.div_ceil(PRODUCTS_PER_BRAND)).map(|_| brand(rng)).collect();
    let (mut csv, mut allowed) = (csv::Writer::from_writer(Vec::new()), Vec::new());
    for (number, original) in sample.iter().cycle().take(size).enumerate() {
        let row = vary(original, number, &brands, rng)?;
        if number == 0 {
            csv.write_record(row.keys())?;
        }
        csv.write_record(row.values())?;
        if is_allowed(&row) {
            allowed.push(Product { id: row["id"].clone(), euros: row["price"].parse()? });
        }
    }
    let texts = sample.iter().flat_map(|row| NAME_COLUMNS.iter().chain(&["family"]).map(|column| &row[*column]));
    let searches = texts.filter_map(|text| text.split(", ").next()).map(str::to_lowercase).collect();
    Ok(Catalogue { csv: csv.into_inner()?, allowed, searches })
}

fn brand(rng: &mut Rng) -> String {
    let name: String = (0..3).filter_map(|_| rng.choice(SYLLABLES)).collect();
    name[..1].to_uppercase() + &name[1..]
}

fn vary(original: &Row, number: usize, brands: &[String], rng: &mut Rng) -> Result<Row> {
    let mut row = original.clone();
    let mut set = |column: &str, value: String| row.insert(column.to_owned(), value);
    for (column, style) in NAME_COLUMNS.into_iter().zip(STYLES[rng.usize(..STYLES.len())]) {
        set(column, format!("{}, {style}", original[column]));
    }
    let pack = &original["pack"];
    let is_single = pack.starts_with(|first: char| first.is_ascii_digit()) && !pack.contains('x');
    let can_be_cased = is_single && original["price_unit"].is_empty();
    let case_size = rng.choice(CASE_SIZES).filter(|_| can_be_cased).unwrap_or(1);
    if case_size > 1 {
        set("pack", format!("{case_size} x {pack}"));
    }
    let euros = original["price"].parse::<f64>()? * f64::from(case_size) * (0.8 + 0.4 * rng.f64());
    set("price", format!("{euros:.2}"));
    set("id", format!("P-{number:06}"));
    set("gtin", format!("20{number:011}"));
    set("brand", brands[rng.usize(..brands.len())].clone());
    set("stock", rng.u32(STOCK).to_string());
    Ok(row)
}

fn is_allowed(row: &Row) -> bool {
    let is_declared = !row["allergens"].is_empty() || row["non_food"] == "yes";
    let mut allergens = row["allergens"].split('|').chain(row["traces"].split('|'));
    CATEGORIES.contains(&row["category"].as_str())
        && is_declared
        && !allergens.any(|allergen| FORBIDDEN_ALLERGENS.contains(&allergen))
}
