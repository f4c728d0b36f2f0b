//! What every use of a passkey shares: a nonce for one purpose, a checked answer, and spending it once.

use dock_proof::Invalid;
use dock_proof::nonce::{Nonce, NonceKey};
use dock_proof::passkey::{Assertion, Passkey, Site};
use dock_proof::random;
use dock_rules::person::Person;
use dock_store::{Fault, Writer};
use serde::Deserialize;

use super::check_active;
use crate::{App, Code, Error, Result};

/// What a browser sends back after asking a device.
#[derive(Debug, Deserialize)]
pub struct Answer {
    pub nonce: String,
    /// The `PublicKeyCredential`, as JSON.
    pub credential: String,
}

pub(super) fn rejected(cause: Invalid) -> Error {
    tracing::debug!(%cause, "a passkey was not accepted");
    Error::new(Code::Unauthorized, format!("The passkey was not accepted: {cause}."))
}

/// One use of a passkey. Its nonces are good for no other purpose.
pub(super) struct Ceremony<'a> {
    pub site: Site,
    app: &'a App,
    key: NonceKey,
    purpose: String,
}

impl<'a> Ceremony<'a> {
    pub async fn of(app: &'a App, purpose: String) -> Result<Self> {
        let url =
            app.settings.public_url.parse().map_err(|cause| Fault::Internal(format!("the public URL: {cause}")))?;
        let site = Site::new(&app.settings.wholesaler_name, &url);
        loop {
            match app.store.read(|tx| tx.nonce_secret()).await? {
                Some(secret) => return Ok(Self { site, app, key: NonceKey::new(&secret), purpose }),
                None => app.store.write(|tx| tx.offer_nonce_secret(&random::secret())).await?,
            }
        }
    }

    pub fn new_nonce(&self) -> Nonce {
        self.key.issue(&self.purpose, self.app.now())
    }

    pub fn nonce_of(&self, answer: &Answer) -> Result<Nonce> {
        self.key.check(&answer.nonce, &self.purpose, self.app.now()).map_err(rejected)
    }

    pub async fn passkeys_of(&self, person: &Person) -> Result<Vec<Passkey>> {
        let id = person.id.clone();
        Ok(self.app.store.read(move |tx| tx.passkeys_of(&id)).await?)
    }

    /// Finds the passkey that answered, which must be `holder`'s if one is given, and lets `check` verify it.
    /// This only reads, so a visitor without a passkey never reaches the store's writer.
    pub async fn hear<T>(
        &self,
        answer: &Answer,
        holder: Option<&Person>,
        check: impl FnOnce(&Site, &mut Passkey, &Nonce, &Assertion) -> Result<T, Invalid>,
    ) -> Result<(Heard, T)> {
        let (nonce, assertion) = (self.nonce_of(answer)?, Assertion::from_json(&answer.credential).map_err(rejected)?);
        let id = assertion.passkey_id();
        let found = self.app.store.read(move |tx| tx.passkey::<Passkey>(&id)).await?;
        let (mut passkey, person) = found
            .filter(|(_, person)| holder.is_none_or(|holder| holder.id == person.id))
            .ok_or_else(|| rejected(Invalid("it is not enrolled for this".into())))?;
        let value = check(&self.site, &mut passkey, &nonce, &assertion).map_err(rejected)?;
        Ok((Heard { person, passkey, nonce }, value))
    }
}

/// A verified answer that has yet to be spent.
pub(super) struct Heard {
    pub person: Person,
    passkey: Passkey,
    nonce: Nonce,
}

impl Heard {
    /// Called in the transaction that acts on the answer.
    pub fn spend(&self, tx: &mut Writer<'_>) -> Result<()> {
        check_active(tx, &self.person.id)?;
        if !tx.spend_nonce(self.nonce.as_str(), self.nonce.expires_at())? {
            return Err(rejected(Invalid("its answer has been used already".into())));
        }
        Ok(tx.update_passkey(&self.passkey.id(), &self.passkey)?)
    }
}
