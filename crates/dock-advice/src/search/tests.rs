use dock_rules::allergen::{Allergen, Declaration};
use dock_rules::reading::{list_items, read_pack_in_name};

use super::*;
use crate::lexicon::{Classifier, Entry, Lexicon};

const JUDGED: &str = include_str!("judged.txt");

/// A product whose id is its position, from `name` or `name @ claims`.
fn products<'a>(lines: impl IntoIterator<Item = &'a str>) -> Vec<Product> {
    let mut classifier = Classifier::new(Lexicon::with(&[]));
    let product = |(id, line): (usize, &str)| {
        let (name, claims) = line.split_once(" @ ").unwrap_or((line, ""));
        let (id, claims) = (format!("P{id}"), list_items(claims).map(str::to_owned).collect());
        let product = Product { id, name: name.into(), claims, content: read_pack_in_name(name), ..Product::default() };
        Product { family: classifier.family(&product), ..product }
    };
    lines.into_iter().enumerate().map(product).collect()
}

fn judged() -> Catalogue {
    Catalogue::new(1, products(JUDGED.lines().filter(|line| !line.starts_with(['#', '?']))))
}

fn shown(hits: &[Hit]) -> Vec<String> {
    hits.iter().map(|hit| format!("{} {:?}", hit.product.id, hit.fit)).collect()
}

fn found(catalogue: &Catalogue, text: &str, filter: &Filter) -> Vec<String> {
    shown(&search(catalogue, text, filter).best(catalogue, 3, &[], |_| true))
}

#[test]
fn each_judged_query_finds_exactly_its_products() {
    let (catalogue, mut wrong) = (judged(), Vec::new());
    for case in JUDGED.split("\n? ").skip(1) {
        let (queries, names) = case.split_once('\n').expect("each line ends");
        let mut expected: Vec<_> = names.lines().filter_map(|line| line.split(" @ ").next()).collect();
        expected.sort_unstable();
        for query in queries.split(" | ") {
            let matches = search(&catalogue, query, &Filter::default());
            let hits = matches.best(&catalogue, 10, &[], |_| true);
            let mut exact: Vec<_> =
                hits.iter().filter(|hit| hit.fit == Fit::Exact).map(|hit| &hit.product.name).collect();
            exact.sort_unstable();
            if exact != expected || matches.not_sold() != expected.is_empty() {
                wrong.push(format!("{query}: {exact:?}"));
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_claim_that_only_the_name_makes_is_never_exact() {
    let catalogue = judged();
    for text in ["lactose-free milk", "laktoositonta maitoa", "mjölk utan laktos"] {
        assert_eq!(found(&catalogue, text, &Filter::default()), ["P1 Exact", "P2 Variant"], "{text}");
        assert_eq!(search(&catalogue, text, &Filter::default()).claims(), ["lactose_free"]);
    }
    let required = Filter { required_claims: vec!["lactose_free".into()], ..Filter::default() };
    assert_eq!(found(&catalogue, "milk", &required), ["P1 Exact"]);
}

#[test]
fn what_is_not_sold_gets_stand_ins_and_then_mere_mentions() {
    let catalogue =
        Catalogue::new(1, products(["Notko keksi 200g kaurajuomalla", "Notko soijajuoma 1l", "Notko voi 1kg"]));
    let matches = search(&catalogue, "oat milk", &Filter::default());
    assert_eq!((matches.not_sold(), matches.kind()), (true, Some("oat drink")));
    assert_eq!(found(&catalogue, "oat milk", &Filter::default()), ["P1 StandIn", "P0 NotTheKind"]);
}

#[test]
fn among_equals_allowed_products_lead_and_then_the_usual_ones() {
    let mut names: Vec<_> = (1..=200).map(|litres| format!("Usvala maito {litres}l")).collect();
    names.push("Usvala maito 1l banaani".into());
    let catalogue = Catalogue::new(1, products(names.iter().map(String::as_str)));
    let usual = [200, 150, 199].map(|position| &catalogue.products()[position]);
    let matches = search(&catalogue, "milk", &Filter::default());
    assert_eq!(shown(&matches.best(&catalogue, 3, &usual, |_| true)), ["P150 Exact", "P199 Exact", "P0 Exact"]);
    let hits = matches.best(&catalogue, 3, &usual, |product| ["P120", "P200"].contains(&&*product.id));
    assert_eq!(shown(&hits), ["P120 Exact", "P150 Exact", "P199 Exact"]);

    let next_version = Catalogue::new(2, products(["Notko voi 1kg", "Notko maito 1l"]));
    assert_eq!(shown(&matches.best(&next_version, 3, &usual, |_| true)), ["P1 Exact"]);
}

#[test]
fn ids_and_gtins_match_exactly_and_within_the_filter() {
    let mut all = products(["Notko voi 1kg", "Notko maito 1l", "Notko maito 2l"]);
    (all[0].gtin, all[0].allergens, all[2].retired) =
        ("06400000000019".into(), Declaration::of([Allergen::Milk]), true);
    let (catalogue, any) = (Catalogue::new(1, all), Filter::default());
    let without = |allergen| Filter { forbidden_allergens: [allergen].into(), ..Filter::default() };
    assert_eq!(found(&catalogue, "6400000000019", &any), ["P0 Exact"]);
    assert_eq!(found(&catalogue, "P1", &any), ["P1 Exact"]);
    assert_eq!(found(&catalogue, "", &without(Allergen::Nuts)), ["P0 Exact"]);
    for (text, filter) in [("6400000000018", &any), ("P2", &any), ("P0", &without(Allergen::Milk)), ("?!", &any)] {
        assert_eq!(found(&catalogue, text, filter), [""; 0], "{text}");
    }
}

#[test]
fn a_category_may_be_a_kind_and_a_brand_may_be_in_the_name() {
    let catalogue = Catalogue::new(1, products(["Notko voi 1kg", "Notko maito 1l", "Usvala maito 1l"]));
    let filter = Filter { category: Some("mjölk".into()), brand: Some("NOTKO".into()), ..Filter::default() };
    assert_eq!(found(&catalogue, "", &filter), ["P1 Exact"]);
}

#[test]
fn a_family_joins_one_food_and_keeps_doubtful_ones_apart() {
    for (name, family) in [
        ("Usvala kuohukerma 2dl laktoositon UHT", "cream"),
        ("Milk, 1.5% fat", "milk"),
        ("Usvala jogurtti 150g mansikka", "strawberry yoghurt"),
        ("Papaya, dried", "dried papaya"),
        ("Halla vadelma 1kg pakaste", "frozen raspberry"),
        ("Shea butter 500 g", "shea butter"),
        ("Notko Ritari juusto 300g", "notko ritari juusto"),
        ("Kupla sitruuna 6 x 1,5l", "kupla sitruuna"),
        ("Hamper 12", "hamper 12"),
        ("***", "P0"),
    ] {
        assert_eq!(products([name])[0].family, family);
    }
    let named = ["maitoa", "Vispgrädde", "winter tyres", "Usvala"].map(|text| judged().family_named(text));
    assert_eq!(named, [Some("milk".into()), Some("cream".into()), None, None]);
}

#[test]
fn alike_products_are_the_nearest_of_the_family_and_then_stand_ins() {
    let names =
        ["Notko kaurajuoma 1l", "Usvala kaurajuoma 10l", "Notko kaurajuoma 2l", "Notko soijajuoma 1l", "Voi 1kg"];
    let catalogue = Catalogue::new(1, products(names));
    assert_eq!(shown(&alike(&catalogue, &catalogue.products()[0], 9)), ["P2 Exact", "P1 Exact", "P3 StandIn"]);
}

#[test]
fn the_built_in_lexicon_refers_only_to_its_own_kinds() {
    let lexicon = Lexicon::with(&[]);
    let references = Entry::built_in().iter().flat_map(Entry::references);
    assert_eq!(references.filter(|(_, kind)| lexicon.kinds.named(kind).is_none()).collect::<Vec<_>>(), []);
}

#[test]
fn any_text_and_a_looping_lexicon_give_hits_in_order_of_fit() {
    let entry = |kind: &str, other: &str| Entry {
        kind: kind.into(),
        parent: other.into(),
        family: other.into(),
        ..Entry::default()
    };
    let catalogue = judged().with_lexicon(vec![entry("milk", "cream"), entry("cream", "milk")]);
    let pieces: Vec<_> =
        "maito|kerma|tee|ä|ö|İ|ß|\u{308}|n|s|1|,5|%|l|x|g|/|-| | |, |with |ilman |克|kk|ia".split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let text: String = (0..random.usize(..30)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let hits = search(&catalogue, &text, &Filter::default()).best(&catalogue, 50, &[], |_| true);
        assert!(hits.is_sorted_by_key(|hit| hit.fit), "{text}");
    }
}
