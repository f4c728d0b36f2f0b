//! One node of Dock: its settings, its store, and its copies of what changes seldom.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use arc_swap::ArcSwap;
use dock_advice::catalogue::Catalogue;
use dock_proof::mandate::VerifiedMandate;
use dock_rules::allowance::Limits;
use dock_rules::calendar::Calendar;
use dock_store::{Counter, Fault, Location, Store};
use jiff::{SignedDuration, Timestamp};

use crate::Result;
use crate::console::unfound::Unsaved;
use crate::keys::{self, Keys};
use crate::live_prices::PriceService;
use crate::orders::Waiters;

/// Enough for two agents in each of 20,000 kitchens. One that falls out is verified again.
const MANDATES_CACHED: usize = 40_000;

#[derive(Clone, Default)]
pub struct Settings {
    /// An origin, without a closing slash.
    pub public_url: String,
    pub wholesaler_name: String,
    pub calendar: Calendar,
    pub limits: Limits,
    /// A private JWK to sign with, instead of a key kept in the store.
    pub wholesaler_jwk: Option<String>,
    /// The wholesaler's own, such as `0216:003712345678`.
    pub peppol_id: Option<String>,
    /// The wholesaler's, as two letters.
    pub country: String,
    /// Without one, prices and stock are the imported ones.
    pub price_service: Option<Arc<dyn PriceService>>,
}

impl Settings {
    /// The name of a wholesaler that has given none, for English sentences to agents.
    pub const UNNAMED: &str = "your wholesaler";

    pub fn given_name(&self) -> Option<&str> {
        Some(self.wholesaler_name.as_str()).filter(|name| *name != Self::UNNAMED)
    }
}

pub struct App {
    pub settings: Settings,
    pub(crate) store: Store,
    pub(crate) keys: ArcSwap<Keys>,
    /// By the digest of the token. Only the signature is taken as settled; standing is checked on each call.
    pub(crate) mandates: quick_cache::sync::Cache<[u8; 32], Arc<VerifiedMandate>>,
    pub(crate) waiters: Waiters,
    pub(crate) unfound: Unsaved,
    catalogue: ArcSwap<Catalogue>,
    clock_shift_seconds: AtomicI64,
}

impl App {
    /// Opens the store and the keys. The catalogue stays empty until [`Self::refresh`].
    pub async fn open(location: &Location, settings: Settings) -> Result<Arc<Self>> {
        let store = Store::open(location).await?;
        let keys = keys::prepare(&store, &settings).await?;
        Ok(Arc::new(Self {
            settings,
            store,
            keys: ArcSwap::from_pointee(keys),
            mandates: quick_cache::sync::Cache::new(MANDATES_CACHED),
            waiters: Waiters::default(),
            unfound: Unsaved::default(),
            catalogue: ArcSwap::default(),
            clock_shift_seconds: AtomicI64::new(0),
        }))
    }

    /// Catches up with imports and key changes made by any process.
    pub async fn refresh(&self) -> Result<()> {
        if let Some(catalogue) = self.catch_up().await? {
            self.install(catalogue);
        }
        Ok(())
    }

    /// As [`Self::refresh`], with the search index built before any call can wait for it.
    pub async fn refresh_for_serving(&self) -> Result<()> {
        if let Some(catalogue) = self.catch_up().await? {
            let indexed = tokio::task::spawn_blocking(move || {
                catalogue.index();
                catalogue
            });
            self.install(indexed.await.map_err(|error| Fault::Internal(error.to_string()))?);
        }
        Ok(())
    }

    /// Reloads the keys if they have changed, and gives the catalogue if it has.
    async fn catch_up(&self) -> Result<Option<Catalogue>> {
        let known = self.catalogue().version();
        let read = self.store.read(move |tx| {
            let version = tx.version(Counter::Catalogue)?;
            let catalogue = if version == known {
                None
            } else {
                Some(Catalogue::new(version, tx.products(version)?).with_lexicon(tx.lexicon()?))
            };
            Ok((catalogue, tx.version(Counter::Keys)?))
        });
        let (catalogue, keys_version) = read.await?;
        if keys_version != self.keys.load().version {
            self.keys.store(Arc::new(keys::load(&self.store, &self.settings).await?));
        }
        Ok(catalogue)
    }

    fn install(&self, catalogue: Catalogue) {
        let newer = Arc::new(catalogue);
        self.catalogue.rcu(|held| Arc::clone(if held.version() > newer.version() { held } else { &newer }));
    }

    /// Fails if the store cannot be read.
    pub async fn check_store(&self) -> Result<()> {
        Ok(self.store.read(|tx| tx.version(Counter::Keys).map(drop)).await?)
    }

    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.catalogue.load_full()
    }

    /// This host's time, never the database's.
    pub fn now(&self) -> Timestamp {
        Timestamp::now() + SignedDuration::from_secs(self.clock_shift_seconds.load(Ordering::Relaxed))
    }

    /// Moves this node's clock, for tests and simulations. No door reaches it.
    pub fn shift_clock(&self, by: SignedDuration) {
        self.clock_shift_seconds.fetch_add(by.as_secs(), Ordering::Relaxed);
    }

    /// The public address of `path`.
    pub fn url(&self, path: &str) -> String {
        [&self.settings.public_url, path].concat()
    }
}
