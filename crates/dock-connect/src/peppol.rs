//! An order as a Peppol BIS Order 3 document.

use askama::Template;
use dock_app::outbox::{self, OutboundOrder, Standing};
use dock_app::{App, Code, Error, Fault, Result, Settings};
use dock_rules::money::{Cents, VatRate};
use dock_rules::order::Status;
use jiff::civil::Date;

use crate::export::amount;

#[derive(Template)]
#[template(path = "peppol_order.xml")]
struct Document<'a> {
    order: &'a OutboundOrder,
    issued_on: Date,
    ended: Option<Status>,
    buyer: Participant<'a>,
    seller: Participant<'a>,
    seller_name: &'a str,
    country: &'a str,
}

struct Participant<'a> {
    scheme: &'a str,
    value: &'a str,
}

impl<'a> Participant<'a> {
    fn read(id: Option<&'a str>, what: &str) -> Result<Self> {
        let id = id.ok_or_else(|| needs(what))?;
        let parts = id.trim_start_matches("iso6523-actorid-upis::").split_once(':');
        let is_scheme = |scheme: &str| scheme.len() == 4 && scheme.bytes().all(|byte| byte.is_ascii_digit());
        let parts = parts.filter(|(scheme, value)| is_scheme(scheme) && !value.trim().is_empty());
        let malformed = || needs(&format!("{what}, written like 0216:003712345678, and not {id:?}"));
        parts.map(|(scheme, value)| Self { scheme, value: value.trim() }).ok_or_else(malformed)
    }
}

fn needs(what: &str) -> Error {
    Error::new(Code::InvalidRequest, format!("A Peppol order needs {what}."))
}

/// The document of an order that was committed. One that has since ended says so in a note.
pub async fn order(app: &App, order_id: &str) -> Result<String> {
    document(&app.settings, &outbox::order(app, order_id).await?)
}

fn document(settings: &Settings, Standing { order, status, .. }: &Standing) -> Result<String> {
    let kitchens_id = format!("the peppol_id of kitchen {}, from `dock import kitchens`", order.kitchen.id);
    let document = Document {
        order,
        issued_on: settings.calendar.today(order.placed_at),
        ended: Some(*status).filter(|status| !matches!(status, Status::Committed | Status::Delivered)),
        seller: Participant::read(settings.peppol_id.as_deref(), "the wholesaler's own id in DOCK_PEPPOL_ID")?,
        buyer: Participant::read(order.kitchen.peppol_id.as_deref(), &kitchens_id)?,
        seller_name: given(settings.given_name()).ok_or_else(|| needs("a name in DOCK_WHOLESALER_NAME"))?,
        country: &settings.country,
    };
    let xml = document.render().map_err(|error| Fault::Internal(error.to_string()))?;
    Ok(xml.replace(is_illegal, " ") + "\n")
}

/// XML has no way to write these, and an agent's reference may hold any.
fn is_illegal(c: char) -> bool {
    matches!(c, '\0'..='\x08' | '\x0B' | '\x0C' | '\x0E'..='\x1F' | '\u{FFFE}' | '\u{FFFF}')
}

/// Peppol allows no empty element.
fn given(text: Option<&str>) -> Option<&str> {
    text.filter(|text| text.contains(|c: char| !c.is_whitespace() && !is_illegal(c)))
}

trait TaxCategory {
    fn percent(self) -> f64;
    /// Standard or zero rated.
    fn category(self) -> &'static str;
}

impl TaxCategory for VatRate {
    fn percent(self) -> f64 {
        self.into()
    }

    fn category(self) -> &'static str {
        if self.percent() > 0.0 { "S" } else { "Z" }
    }
}

impl Document<'_> {
    fn goods_cents(&self) -> Cents {
        self.order.basket.lines.iter().map(|line| line.line_total_cents).sum()
    }

    fn deposit_cents(&self) -> Cents {
        self.order.basket.total_cents - self.goods_cents() - self.order.basket.delivery_fee_cents
    }

    fn vat_cents(&self) -> Cents {
        self.order.basket.vat.iter().map(|vat| vat.vat_cents).sum()
    }

    fn payable_cents(&self) -> Cents {
        self.order.basket.total_cents + self.vat_cents()
    }

    /// Each rate's share is what its base holds beyond its goods. A fee on free goods is under no rate.
    fn fee_by_rate(&self) -> Vec<(Option<VatRate>, Cents)> {
        let basket = &self.order.basket;
        let goods = |rate| basket.lines.iter().filter(move |line| line.tax_rate_pct == rate);
        let goods_cents = |rate| goods(rate).map(|line| line.line_total_cents).sum::<Cents>();
        let shares = basket.vat.iter().map(|vat| (Some(vat.rate_pct), vat.base_cents - goods_cents(vat.rate_pct)));
        let unshared = basket.delivery_fee_cents - shares.clone().map(|(_, cents)| cents).sum::<Cents>();
        shares.chain([(None, unshared)]).filter(|(_, cents)| *cents > 0).collect()
    }
}
