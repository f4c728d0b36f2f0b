//! Products and their stock: staged beside the catalogue in force, then swapped in by one transaction.

use std::collections::BTreeMap;

use dock_advice::lexicon::{Classifier, Entry, Lexicon};
use dock_rules::product::Product;
use dock_rules::stock::{Count, Stock};
use dock_store::{CatalogueChunk, Counter, ImportMark};
use foldhash::HashMap;
use jiff::civil::Date;
use serde::Serialize;

use super::listing::{self, Listing};
use super::{Changes, Fault, Lease, Options, Progress, ROWS_PER_WRITE, Result, refiling, saving};
use crate::console::catalogue::Gap;

const PRODUCTS_PER_CHUNK: usize = 1000;

/// What buyers cannot be told about the products on sale.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Gaps {
    pub undeclared_foods: u64,
    /// Each with the number of times that it occurs.
    pub unread_allergen_words: BTreeMap<String, u64>,
    pub unreadable_packs: u64,
    /// Products that the file lists, but which are retired and stay so.
    pub still_retired: u64,
}

pub struct CatalogueDraft {
    version: i64,
    today: Date,
    products: Vec<Product>,
    positions: HashMap<String, usize>,
    stock: HashMap<String, Stock>,
    own_lexicon: Vec<Entry>,
    lexicon_differs: bool,
    classifier: Classifier,
    on_sale_before: u64,
    /// The first line that names each product, whether or not that row was good.
    lines: HashMap<String, u64>,
    counts: Vec<(String, Count)>,
    has_counts: bool,
    products_differ: bool,
    families_differ: bool,
    still_retired: u64,
    changes: Changes,
}

impl CatalogueDraft {
    pub async fn open(lease: &Lease) -> Result<Self> {
        let (version, products, stock) = lease.app.store.read(listing::stored).await?;
        let own_lexicon = lease.app.store.read(|tx| tx.lexicon()).await?;
        Ok(Self {
            version,
            classifier: Classifier::new(Lexicon::with(&own_lexicon)),
            own_lexicon,
            lexicon_differs: false,
            today: lease.app.settings.calendar.today(lease.app.now()),
            positions: products.iter().map(|product| product.id.clone()).zip(0..).collect(),
            on_sale_before: products.iter().filter(|product| !product.retired).count() as u64,
            products,
            stock,
            lines: HashMap::default(),
            counts: Vec::new(),
            has_counts: false,
            products_differ: false,
            families_differ: false,
            still_retired: 0,
            changes: Changes::default(),
        })
    }

    /// Of the catalogue that it started from.
    pub fn version(&self) -> i64 {
        self.version
    }

    /// Products on sale that no row has named so far.
    pub fn omitted(&self) -> impl Iterator<Item = &Product> {
        self.products.iter().filter(|product| is_omitted(product, &self.lines))
    }

    /// Lets `edit` change the product `id`, or fill in a new one. `is_counted` says that the row gives its stock.
    pub fn edit(
        &mut self,
        line: u64,
        id: &str,
        is_counted: bool,
        edit: impl FnOnce(&mut Listing) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let first_line = *self.lines.entry(id.to_owned()).or_insert(line);
        let position = self.positions.get(id).copied();
        let stored = position.map(|position| &self.products[position]);
        let stock = self.stock.get(id).copied().unwrap_or_default();
        let product = stored.cloned().unwrap_or_else(|| Product { id: id.to_owned(), ..Product::default() });
        let mut listing = Listing { product, count: listing::left(&stock) };
        edit(&mut listing)?;
        if first_line != line {
            return Err(Fault::repeated("id", id, first_line));
        }
        let Listing { mut product, mut count } = listing;
        // A count taken after the restock already holds it.
        count.restock_on.take_if(|day| is_counted && *day < self.today);
        listing::complete(&mut product, &mut self.classifier)?;

        let was_retired = stored.is_some_and(|stored| stored.retired);
        if stored.is_some() && product.retired && !was_retired {
            self.changes.retired += 1;
        } else {
            self.changes.count(stored.map(|stored| (stored, listing::left(&stock))), (&product, count));
        }
        self.still_retired += u64::from(was_retired && product.retired);
        self.products_differ |= stored != Some(&product);
        self.families_differ |= stored.is_some_and(|stored| stored.family != product.family);
        self.has_counts = is_counted;
        // The same figure is still a new count once orders have been taken from the old one.
        let is_new_count =
            is_counted && (count.packs != stock.count.packs || count.packs != listing::left(&stock).packs);
        if is_new_count || count.restock_on != stock.count.restock_on {
            self.counts.push((id.to_owned(), count));
        }
        match position {
            Some(position) => self.products[position] = product,
            None => self.products.push(product),
        }
        Ok(())
    }

    /// Derives every family afresh, by the lexicon with these entries of the wholesaler's.
    pub(super) fn set_lexicon(&mut self, own_lexicon: Vec<Entry>) {
        self.classifier = Classifier::new(Lexicon::with(&own_lexicon));
        for product in &mut self.products {
            let family = self.classifier.family(product);
            self.families_differ |= family != product.family;
            product.family = family;
        }
        self.lexicon_differs = own_lexicon != self.own_lexicon;
        self.products_differ |= self.lexicon_differs || self.families_differ;
        self.own_lexicon = own_lexicon;
    }

    pub async fn finish(mut self, lease: &Lease, options: Options, progress: Progress<'_>) -> Result<Changes> {
        if options.complete {
            let omitted = self.retire_omitted();
            options.check_retiring(omitted, self.on_sale_before)?;
        }
        if !options.dry_run {
            self.save(lease, progress).await?;
            refiling::run_if_due(lease, &self.products).await?;
        }
        Ok(Changes { gaps: Some(self.gaps()), ..self.changes })
    }

    fn retire_omitted(&mut self) -> u64 {
        let mut omitted = 0;
        for product in self.products.iter_mut().filter(|product| is_omitted(product, &self.lines)) {
            product.retired = true;
            omitted += 1;
        }
        self.changes.retired += omitted;
        self.products_differ |= omitted > 0;
        omitted
    }

    async fn save(&self, lease: &Lease, progress: Progress<'_>) -> Result<()> {
        let Self { has_counts, products_differ, families_differ, .. } = *self;
        let version = self.version + i64::from(products_differ);
        // A killed import may have left its staging behind.
        sweep(lease, self.version).await?;
        if products_differ {
            for (products, position) in saving(&self.products, PRODUCTS_PER_CHUNK, progress).zip(0..) {
                let chunk = CatalogueChunk::of(products);
                lease.write(move |tx| tx.stage_chunk(version, position, &chunk)).await?;
            }
        }
        for counts in saving(&self.counts, ROWS_PER_WRITE, progress) {
            let counts = counts.to_vec();
            lease.write(move |tx| counts.iter().try_for_each(|(id, count)| tx.stage_count(id, *count))).await?;
        }
        let new_lexicon = self.lexicon_differs.then(|| self.own_lexicon.clone());
        let stock_differs = !self.counts.is_empty();
        lease
            .write(move |tx| {
                if products_differ {
                    tx.raise_version(Counter::Catalogue)?;
                }
                if let Some(entries) = new_lexicon {
                    tx.replace_lexicon(&entries)?;
                }
                if families_differ {
                    tx.set_import_mark(ImportMark::RefilingDue, 1)?;
                }
                match (stock_differs, has_counts) {
                    (true, true) => tx.apply_staged_counts(),
                    (true, false) => tx.apply_staged_restock_days(),
                    (false, _) => Ok(()),
                }
            })
            .await?;
        sweep(lease, version).await
    }

    fn gaps(&self) -> Gaps {
        let mut gaps = Gaps { still_retired: self.still_retired, ..Gaps::default() };
        for product in &self.products {
            gaps.unreadable_packs += u64::from(Gap::Pack.is_in(product));
            if Gap::Allergens.is_in(product) {
                gaps.undeclared_foods += 1;
                for word in product.allergens.unread.iter().chain(&product.traces.unread) {
                    *gaps.unread_allergen_words.entry(word.clone()).or_default() += 1;
                }
            }
        }
        gaps
    }
}

fn is_omitted(product: &Product, lines: &HashMap<String, u64>) -> bool {
    !product.retired && !lines.contains_key(&product.id)
}

async fn sweep(lease: &Lease, version_kept: i64) -> Result<()> {
    while lease.write(move |tx| tx.sweep_catalogue(version_kept)).await? {}
    Ok(())
}
