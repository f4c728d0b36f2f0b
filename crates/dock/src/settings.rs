//! Settings: a flag wins over a `DOCK_*` variable, which wins over `dock.toml`.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use clap::builder::BoolishValueParser;
use clap::{ArgAction, Args, Command};
use dock_app::{Location, Settings};
use dock_connect::price_service::HttpPriceService;
use dock_connect::webhook::HttpWebhook;
use dock_rules::allowance::Limits;
use dock_rules::calendar::{Calendar, LEAD_DAYS_MAX, read_weekday};
use dock_rules::money::VatChange;
use jiff::civil::{Date, Time, Weekday};
use jiff::tz::TimeZone;
use url::Url;

const FILE: &str = "dock.toml";

#[derive(Args, Clone)]
#[command(next_help_heading = "Settings")]
pub struct Options {
    /// The folder of the embedded store [default: dock-data, and dock-demo for the demo]
    #[arg(long, global = true, env = "DOCK_DATA", value_name = "FOLDER")]
    pub data: Option<PathBuf>,
    /// PostgreSQL, instead of the embedded store
    #[arg(
        long,
        global = true,
        env = "DOCK_DATABASE_URL",
        value_name = "URL",
        hide_env_values = true,
        hide_default_value = true
    )]
    pub database_url: Option<String>,
    /// The address to serve on
    #[arg(long, global = true, env = "DOCK_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    pub listen: SocketAddr,
    /// Where agents and phones reach Dock [default: http://localhost:PORT]
    #[arg(long, global = true, env = "DOCK_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    pub public_url: Option<String>,
    #[command(flatten)]
    pub more: MoreOptions,
}

/// Those that only `--help` lists, and `-h` does not.
#[derive(Args, Clone)]
#[command(next_help_heading = "More settings")]
pub struct MoreOptions {
    /// The wholesaler's name
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_WHOLESALER_NAME", value_name = "NAME")]
    pub wholesaler_name: Option<String>,
    /// An address of its own for Prometheus metrics, such as 127.0.0.1:9090 [default: none]
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_METRICS_LISTEN", value_name = "ADDRESS")]
    pub metrics_listen: Option<SocketAddr>,
    /// Log a line for every request
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_ACCESS_LOG", value_name = "BOOL")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new(), default_value_t = false)]
    pub access_log: bool,
    /// A private Ed25519 JWK to sign with, instead of a key kept in the store
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_WHOLESALER_JWK", value_name = "JSON")]
    #[arg(hide_env_values = true, hide_default_value = true)]
    wholesaler_jwk: Option<String>,
    /// Live lookups an hour for each agent; 100000 or more is no limit
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_LIVE_LOOKUPS_PER_HOUR", value_name = "N")]
    #[arg(default_value_t = Limits::default().live_lookups_per_hour)]
    live_lookups_per_hour: usize,
    /// New products an hour that each agent may see live prices of
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_LIVE_PRODUCTS_PER_HOUR", value_name = "N")]
    #[arg(default_value_t = Limits::default().live_products_per_hour)]
    live_products_per_hour: usize,
    /// New products a day that each kitchen may have quoted without ordering
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_QUOTED_PRODUCTS_PER_DAY", value_name = "N")]
    #[arg(default_value_t = Limits::default().quoted_products_per_day)]
    quoted_products_per_day: usize,
    /// The zone of cut-offs and of the budget's week [default: Europe/Helsinki]
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_TIME_ZONE", value_name = "ZONE", value_parser = TimeZone::get)]
    time_zone: Option<TimeZone>,
    /// Weekdays with delivery [default: mon,tue,wed,thu,fri]
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_DELIVERY_DAYS", value_name = "DAYS")]
    #[arg(value_delimiter = ',', value_parser = |name: &str| read_weekday(name).ok_or("not a weekday"))]
    delivery_days: Vec<Weekday>,
    /// No delivery on Finnish public holidays, or on the Midsummer and Christmas eves [default: true]
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_FINNISH_HOLIDAYS", value_name = "BOOL")]
    #[arg(action = ArgAction::Set, value_parser = BoolishValueParser::new())]
    finnish_holidays: Option<bool>,
    /// Further days without delivery, such as 2027-12-31
    #[arg(
        long,
        global = true,
        hide_short_help = true,
        env = "DOCK_CLOSED_DAYS",
        value_name = "DATES",
        value_delimiter = ','
    )]
    closed_days: Vec<Date>,
    /// Working days between the cut-off and delivery, for products that state none [default: 1]
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_LEAD_DAYS", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=i64::from(LEAD_DAYS_MAX)))]
    lead_days: Option<u8>,
    /// The time of the cut-off, for products that state none [default: 15:00]
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_CUTOFF", value_name = "TIME")]
    cutoff: Option<Time>,
    /// VAT rates that change with the delivery day, such as 2028-01-01:13.5=12
    #[arg(
        long,
        global = true,
        hide_short_help = true,
        env = "DOCK_VAT_CHANGES",
        value_name = "CHANGES",
        value_delimiter = ','
    )]
    vat_changes: Vec<VatChange>,
    /// The wholesaler's own service to ask for prices and stock, instead of the imported ones
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_PRICE_SERVICE_URL", value_name = "URL")]
    #[arg(hide_env_values = true, hide_default_value = true)]
    price_service_url: Option<Url>,
    /// A bearer token for the price service
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_PRICE_SERVICE_TOKEN", value_name = "TOKEN")]
    #[arg(hide_env_values = true, hide_default_value = true)]
    price_service_token: Option<String>,
    /// Where to post each order, as a Standard Webhook
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_WEBHOOK_URL", value_name = "URL")]
    #[arg(hide_env_values = true, hide_default_value = true)]
    webhook_url: Option<String>,
    /// What signs the webhooks: whsec_ and 24 to 64 bytes in base64
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_WEBHOOK_SECRET", value_name = "SECRET")]
    #[arg(hide_env_values = true, hide_default_value = true)]
    webhook_secret: Option<String>,
    /// The wholesaler's Peppol id, such as 0216:003712345678
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_PEPPOL_ID", value_name = "ID")]
    peppol_id: Option<String>,
    /// The wholesaler's country in Peppol orders
    #[arg(long, global = true, hide_short_help = true, env = "DOCK_COUNTRY", value_name = "CODE")]
    #[arg(default_value = "FI", value_parser = country)]
    country: String,
}

fn country(code: &str) -> Result<String> {
    ensure!(code.len() == 2 && code.bytes().all(|byte| byte.is_ascii_uppercase()), "it must be two letters, like FI");
    Ok(code.to_owned())
}

fn origin(text: &str) -> Result<String> {
    let url = Url::parse(text)?;
    let is_bare = url.path() == "/" && url.query().is_none() && url.username().is_empty();
    ensure!(
        matches!(url.scheme(), "http" | "https") && is_bare,
        "it must be like https://dock.example.com, with no path"
    );
    Ok(url.origin().ascii_serialization())
}

/// Makes the values in `dock.toml`, if the working folder has one, the defaults of their flags.
pub fn with_file_defaults(mut command: Command) -> Result<Command> {
    let text = match std::fs::read_to_string(FILE) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(command),
        read => read.context(FILE)?,
    };
    // The parser's full message quotes the line, which may hold a password.
    let table: toml::Table =
        text.parse().map_err(|error: toml::de::Error| anyhow::anyhow!("{FILE}: {}", error.message()))?;
    for (name, value) in table {
        if !command.get_arguments().any(|flag| *flag.get_id() == name && flag.get_env().is_some()) {
            bail!("{FILE}: there is no setting {name}; `dock --help` lists them, and the file writes - as _");
        }
        let values = value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice).iter().map(as_text);
        let values = values
            .collect::<Option<Vec<_>>>()
            .with_context(|| format!("{FILE}: {name} must be a plain value or a list of them"))?;
        command = command.mut_arg(name, |flag| flag.default_values(values));
    }
    Ok(command)
}

fn as_text(value: &toml::Value) -> Option<String> {
    match value {
        toml::Value::String(text) => Some(text.clone()),
        toml::Value::Integer(number) => Some(number.to_string()),
        toml::Value::Boolean(flag) => Some(flag.to_string()),
        toml::Value::Datetime(moment) => Some(moment.to_string()),
        _ => None,
    }
}

impl Options {
    pub fn folder(&self) -> PathBuf {
        self.data.clone().unwrap_or_else(|| "dock-data".into())
    }

    pub fn location(&self) -> Location {
        self.database_url
            .clone()
            .filter(|url| !url.is_empty())
            .map_or_else(|| Location::Folder(self.folder()), Location::Postgres)
    }

    /// Read here and not by the flags' parser, whose errors would quote a secret.
    pub fn webhook(&self) -> Result<Option<HttpWebhook>> {
        let Some(url) = self.more.webhook_url.as_deref().filter(|url| !url.is_empty()) else { return Ok(None) };
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("DOCK_WEBHOOK_URL must be an http or https URL")?;
        let secrets = self.more.webhook_secret.as_deref().unwrap_or_default().parse().context("DOCK_WEBHOOK_SECRET")?;
        Ok(Some(HttpWebhook::new(url, secrets)?))
    }

    pub fn settings(&self) -> Result<Settings> {
        let (mut more, usual) = (self.more.clone(), Calendar::default());
        more.vat_changes.sort_by_key(|change| change.from);
        let price_service =
            more.price_service_url.map(|url| HttpPriceService::new(url, more.price_service_token)).transpose()?;
        Ok(Settings {
            price_service: price_service.map(|service| Arc::new(service) as _),
            public_url: self.public_url.clone().unwrap_or_else(|| format!("http://localhost:{}", self.listen.port())),
            wholesaler_name: more.wholesaler_name.unwrap_or_else(|| Settings::UNNAMED.into()),
            wholesaler_jwk: more.wholesaler_jwk,
            peppol_id: more.peppol_id.filter(|id| !id.is_empty()),
            country: more.country,
            limits: Limits {
                live_lookups_per_hour: more.live_lookups_per_hour,
                live_products_per_hour: more.live_products_per_hour,
                quoted_products_per_day: more.quoted_products_per_day,
            },
            calendar: Calendar {
                zone: more.time_zone.unwrap_or(usual.zone),
                weekdays: if more.delivery_days.is_empty() { usual.weekdays } else { more.delivery_days },
                finnish_holidays: more.finnish_holidays.unwrap_or(usual.finnish_holidays),
                closed_days: more.closed_days.into_iter().collect(),
                lead_days: more.lead_days.unwrap_or(usual.lead_days),
                cutoff: more.cutoff.unwrap_or(usual.cutoff),
                vat_changes: more.vat_changes,
            },
        })
    }
}
