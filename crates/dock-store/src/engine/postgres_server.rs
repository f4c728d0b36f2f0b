//! Reaching PostgreSQL: the connection string as libpq reads it, and new connections.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::postgres::explained;
use super::postgres_tls::TlsOptions;
use super::unavailable;
use crate::{Fault, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// For trying every host, the handshakes and the session's settings.
const SET_UP_TIME_MAX: Duration = Duration::from_secs(10);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(15);
/// For this long a failure answers for later attempts too, so that a queue of jobs does not wait out a time-out each.
const FAILURE_STANDS_FOR: Duration = Duration::from_millis(250);
/// Keeps a commit durable whatever the server's default, and frees the locks of a node that hangs.
const SESSION_SETTINGS: &str = "SET lock_timeout = '20s'; SET idle_in_transaction_session_timeout = '30s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

pub struct Server {
    config: Config,
    tls: MakeRustlsConnect,
    last_failure: Mutex<Option<(Instant, Fault)>>,
}

impl Server {
    pub fn new(connection_string: &str) -> Result<Self> {
        let wrong = |cause: String| Fault::Internal(format!("the database URL is wrong: {cause}"));
        let (rest, options) = split_off_tls(connection_string);
        let mut config: Config = rest.parse().map_err(|error| wrong(explained(&error)))?;
        let tls = options.apply(&mut config).map_err(wrong)?;
        config.connect_timeout(CONNECT_TIMEOUT).tcp_user_timeout(SILENCE_TIMEOUT).keepalives_idle(SILENCE_TIMEOUT);
        Ok(Self { config, tls, last_failure: Mutex::default() })
    }

    /// The connection lives on the runtime that awaits this.
    pub async fn connect(&self) -> Result<Client> {
        let last_failure = || self.last_failure.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, fault)) = last_failure().clone().filter(|(at, _)| at.elapsed() < FAILURE_STANDS_FOR) {
            return Err(fault);
        }
        let set_up = tokio::time::timeout(SET_UP_TIME_MAX, async {
            let (client, connection) = self.config.connect(self.tls.clone()).await?;
            tokio::spawn(connection);
            client.batch_execute(SESSION_SETTINGS).await.map(|()| client)
        });
        let connected = match set_up.await {
            Ok(answer) => answer.map_err(|error| unavailable(explained(&error))),
            Err(_) => Err(unavailable("PostgreSQL does not answer")),
        };
        connected.inspect_err(|fault| *last_failure() = Some((Instant::now(), fault.clone())))
    }
}

/// Takes out the options that the driver does not know, from a URL or from `keyword=value` pairs.
fn split_off_tls(connection_string: &str) -> (String, TlsOptions) {
    let mut options = TlsOptions::default();
    let rest = if !["postgres://", "postgresql://"].iter().any(|scheme| connection_string.starts_with(scheme)) {
        let pair = Regex::new(r"(\w+)\s*=\s*('(?:\\.|[^'\\])*'|(?:\\.|\S)+)").expect("the pattern is valid");
        let unless_taken = |found: &Captures<'_>| match options.take(&found[1], found[2].trim_matches('\'')) {
            true => String::new(),
            false => found[0].to_owned(),
        };
        pair.replace_all(connection_string, unless_taken).into_owned()
    } else if let Some((address, query)) = connection_string.rsplit_once('?') {
        let mut take = |(name, value)| options.take(name, &percent_decode_str(value).decode_utf8_lossy());
        let kept: Vec<_> = query.split('&').filter(|pair| !pair.split_once('=').is_some_and(&mut take)).collect();
        format!("{address}?{}", kept.join("&"))
    } else {
        connection_string.to_owned()
    };
    (rest, options)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tls_options_are_taken_from_either_form_and_never_from_a_password() {
        for (connection_string, password) in [
            ("postgres://u:a?b@db/d?sslmode=verify-full&application_name=x&sslrootcert=/my%20ca.pem", "a?b"),
            (
                "sslrootcert = '/my ca.pem' sslmode=verify-full password='a sslmode=disable' host=db",
                "a sslmode=disable",
            ),
        ] {
            let (rest, options) = split_off_tls(connection_string);
            assert_eq!(options.mode.as_deref(), Some("verify-full"));
            assert_eq!(options.root_file.as_deref(), Some("/my ca.pem"));
            assert_eq!(rest.parse::<Config>().unwrap().get_password(), Some(password.as_bytes()));
        }
    }
}
