//! People, their passkeys and sessions, and invites. A `kitchen` of `None` means the wholesaler's staff.

use dock_rules::person::{Invite, Person};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::sql::{Reader, Writer, json, params};

impl Reader<'_> {
    pub fn person(&mut self, id: &str) -> Result<Option<Person>> {
        self.one("SELECT body FROM people WHERE id = $1", &params![id], |row| row.json(0))
    }

    /// Oldest first, and revoked ones too.
    pub fn people_of(&mut self, kitchen: Option<&str>) -> Result<Vec<Person>> {
        let sql = "SELECT body FROM people WHERE kitchen = $1 ORDER BY id";
        self.all(sql, &params![kitchen.unwrap_or_default()], |row| row.json(0))
    }

    pub fn all_people(&mut self) -> Result<Vec<Person>> {
        self.all("SELECT body FROM people ORDER BY kitchen, id", &[], |row| row.json(0))
    }

    pub fn passkeys_of<P: DeserializeOwned>(&mut self, person: &str) -> Result<Vec<P>> {
        self.all("SELECT body FROM passkeys WHERE person = $1", &params![person], |row| row.json(0))
    }

    /// A passkey, and whose it is.
    pub fn passkey<P: DeserializeOwned>(&mut self, id: &str) -> Result<Option<(P, Person)>> {
        let sql = "SELECT k.body, p.body FROM passkeys k JOIN people p ON p.id = k.person WHERE k.id = $1";
        self.one(sql, &params![id], |row| Ok((row.json(0)?, row.json(1)?)))
    }

    pub fn session_holder(&mut self, secret_digest: &str, now: Timestamp) -> Result<Option<Person>> {
        self.one(
            "SELECT p.body FROM sessions s JOIN people p ON p.id = s.person
             WHERE s.secret_digest = $1 AND s.expires_at > $2",
            &params![secret_digest, now.as_second()],
            |row| row.json(0),
        )
    }

    pub fn invite(&mut self, secret_digest: &str, now: Timestamp) -> Result<Option<Invite>> {
        let sql = "SELECT body FROM invites WHERE secret_digest = $1 AND expires_at > $2";
        self.one(sql, &params![secret_digest, now.as_second()], |row| row.json(0))
    }

    /// Those that are neither used, stopped nor expired, oldest first.
    pub fn invites_of(&mut self, kitchen: Option<&str>, now: Timestamp) -> Result<Vec<Invite>> {
        let sql = "SELECT body FROM invites WHERE kitchen = $1 AND expires_at > $2 ORDER BY id";
        self.all(sql, &params![kitchen.unwrap_or_default(), now.as_second()], |row| row.json(0))
    }

    pub fn nonce_secret(&mut self) -> Result<Option<String>> {
        self.one("SELECT secret FROM nonce_key", &[], |row| row.string(0))
    }
}

impl Writer<'_> {
    pub fn save_person(&mut self, person: &Person) -> Result<()> {
        self.execute(
            "INSERT INTO people (id, kitchen, body) VALUES ($1, $2, $3) ON CONFLICT (id) DO UPDATE SET body = $3",
            &params![&person.id, person.kitchen.as_deref().unwrap_or_default(), &json(person)],
        )
    }

    pub fn insert_passkey(&mut self, id: &str, person: &str, passkey: &impl Serialize) -> Result<()> {
        self.execute(
            "INSERT INTO passkeys (id, person, body) VALUES ($1, $2, $3)",
            &params![id, person, &json(passkey)],
        )
    }

    pub fn update_passkey(&mut self, id: &str, passkey: &impl Serialize) -> Result<()> {
        self.execute("UPDATE passkeys SET body = $2 WHERE id = $1", &params![id, &json(passkey)])
    }

    pub fn insert_session(&mut self, secret_digest: &str, person: &str, expires_at: Timestamp) -> Result<()> {
        let sql = "INSERT INTO sessions (secret_digest, person, expires_at) VALUES ($1, $2, $3)";
        self.execute(sql, &params![secret_digest, person, expires_at.as_second()])
    }

    pub fn delete_session(&mut self, secret_digest: &str) -> Result<()> {
        self.execute("DELETE FROM sessions WHERE secret_digest = $1", &params![secret_digest])
    }

    pub fn delete_passkeys_and_sessions(&mut self, person: &str) -> Result<()> {
        self.execute("DELETE FROM passkeys WHERE person = $1", &params![person])?;
        self.execute("DELETE FROM sessions WHERE person = $1", &params![person])
    }

    pub fn insert_invite(&mut self, secret_digest: &str, invite: &Invite) -> Result<()> {
        let (kitchen, expires_at) = (invite.kitchen.as_deref().unwrap_or_default(), invite.expires_at.as_second());
        self.execute(
            "INSERT INTO invites (id, secret_digest, kitchen, expires_at, body) VALUES ($1, $2, $3, $4, $5)",
            &params![&invite.id, secret_digest, kitchen, expires_at, &json(invite)],
        )
    }

    pub fn update_invite(&mut self, invite: &Invite) -> Result<()> {
        let sql = "UPDATE invites SET expires_at = $2, body = $3 WHERE id = $1";
        self.execute(sql, &params![&invite.id, invite.expires_at.as_second(), &json(invite)])
    }

    /// False if it was gone already. Of two transactions that race for an invite, one gets it.
    pub fn take_invite(&mut self, id: &str) -> Result<bool> {
        Ok(self.one("DELETE FROM invites WHERE id = $1 RETURNING id", &params![id], |_| Ok(()))?.is_some())
    }

    /// Keeps `candidate` unless there is a secret already.
    pub fn offer_nonce_secret(&mut self, candidate: &str) -> Result<()> {
        self.execute("INSERT INTO nonce_key (id, secret) VALUES (1, $1) ON CONFLICT DO NOTHING", &params![candidate])
    }

    /// False if it was spent already.
    pub fn spend_nonce(&mut self, nonce: &str, expires_at: Timestamp) -> Result<bool> {
        let sql = "INSERT INTO spent_nonces (nonce, expires_at) VALUES ($1, $2) ON CONFLICT DO NOTHING RETURNING nonce";
        Ok(self.one(sql, &params![nonce, expires_at.as_second()], |_| Ok(()))?.is_some())
    }

    pub fn delete_expired_access(&mut self, before: Timestamp) -> Result<()> {
        let before = params![before.as_second()];
        self.execute("DELETE FROM sessions WHERE expires_at < $1", &before)?;
        self.execute("DELETE FROM invites WHERE expires_at < $1", &before)?;
        self.execute("DELETE FROM spent_nonces WHERE expires_at < $1", &before)
    }
}
