//! The wholesaler's keys: one signs, and all stay published.

use dock_proof::Invalid;
use dock_proof::digest::to_json;
use dock_proof::keys::{KeySet, PublicKey, SigningKey};
use dock_store::{Counter, Fault, Store, StoredKey};
use jiff::Timestamp;

use crate::{App, Error, Result, Settings};

pub(crate) struct Keys {
    pub version: i64,
    pub signing: SigningKey,
    pub published: KeySet,
}

pub(crate) fn damaged(cause: Invalid) -> Fault {
    Fault::Internal(format!("a stored key is damaged: {cause}"))
}

fn configured(settings: &Settings) -> Result<Option<SigningKey>> {
    let key = settings.wholesaler_jwk.as_deref().map(SigningKey::from_jwk).transpose();
    key.map_err(|cause| Error::invalid("DOCK_WHOLESALER_JWK", cause))
}

fn new_key() -> StoredKey {
    let key = SigningKey::generate();
    StoredKey { public_key: key.public().x(), private_jwk: Some(to_json(&key.private_jwk())) }
}

/// Publishes the configured key, or makes the first one, and loads the keys.
pub(crate) async fn prepare(store: &Store, settings: &Settings) -> Result<Keys> {
    let configured = configured(settings)?.map(|key| StoredKey { public_key: key.public().x(), private_jwk: None });
    let write = store.write(move |tx| {
        let is_missing = |stored: Vec<StoredKey>| match &configured {
            Some(wanted) => stored.iter().all(|key| key.public_key != wanted.public_key),
            None => stored.iter().all(|key| key.private_jwk.is_none()),
        };
        if is_missing(tx.signing_keys()?) {
            // The counter's lock lets only one of several starting nodes make the key.
            tx.raise_version(Counter::Keys)?;
            if is_missing(tx.signing_keys()?) {
                tx.add_signing_key(&configured.unwrap_or_else(new_key), Timestamp::now())?;
            }
        }
        Ok(())
    });
    write.await?;
    load(store, settings).await
}

pub(crate) async fn load(store: &Store, settings: &Settings) -> Result<Keys> {
    let (version, stored) = store.read(|tx| Ok((tx.version(Counter::Keys)?, tx.signing_keys()?))).await?;
    let signing = match configured(settings)? {
        Some(key) => key,
        None => SigningKey::from_jwk(stored.iter().find_map(|key| key.private_jwk.as_deref()).unwrap_or_default())
            .map_err(damaged)?,
    };
    let keys = stored
        .iter()
        .map(|key| Ok(PublicKey::from_x(&key.public_key)?.jwk()))
        .collect::<Result<_, _>>()
        .map_err(damaged)?;
    Ok(Keys { version, signing, published: KeySet { keys } })
}

/// From the store, so that a key another node has begun to sign with is never missing. Failing that, from memory.
pub async fn published(app: &App) -> KeySet {
    load(&app.store, &app.settings).await.map_or_else(|_| app.keys.load().published.clone(), |keys| keys.published)
}

/// Starts signing with a new key, and gives its id. The old private key is deleted.
pub async fn rotate(app: &App) -> Result<String> {
    if app.settings.wholesaler_jwk.is_some() {
        return Err(Error::invalid(
            "DOCK_WHOLESALER_JWK",
            "it is set, so rotate by giving it a new key; the old one stays published",
        ));
    }
    let (key, now) = (new_key(), app.now());
    let kid = PublicKey::from_x(&key.public_key).map_err(damaged)?.kid();
    app.store.write(move |tx| tx.add_signing_key(&key, now)).await?;
    Ok(kid)
}
