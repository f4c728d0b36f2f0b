//! Money, amounts, days, roles, rules and the gate's findings, as each language writes them.

use std::fmt::Display;

use dock_rules::money::{self, Cents, VatRate};
use dock_rules::person::{Person, Role};
use dock_rules::product::Product;
use dock_rules::rule::Finding;
use dock_rules::stated::Demand;
use dock_rules::text::thousands;
use jiff::civil::{Date, DateTime, Weekday};
use serde::Deserialize;
use serde_json::Value;

use super::language::Language;

const NO_BREAK_SPACE: &str = "\u{a0}";

impl Language {
    /// `€1,234.50` or `1 234,50 €`.
    pub fn euros(self, cents: Cents) -> String {
        let english = money::euros(cents);
        match self {
            Self::English => english,
            _ => format!("{}{NO_BREAK_SPACE}€", self.number(&english.replace('€', ""))),
        }
    }

    pub fn count(self, count: impl Display) -> String {
        let count = count.to_string();
        count.parse().map_or(count, |count| self.number(&thousands(count)))
    }

    /// A rule's short name, for staff. One without a message here keeps its wire name.
    pub fn rule_name(self, rule: &str) -> String {
        self.say(format!("ops-rule-{rule}")).text().unwrap_or_else(|| rule.to_owned())
    }

    pub fn rate(self, rate: VatRate) -> String {
        self.number(&f64::from(rate).to_string())
    }

    fn number(self, english: &str) -> String {
        match self {
            Self::English => english.to_owned(),
            Self::Finnish | Self::Swedish => english.replace(',', NO_BREAK_SPACE).replace('.', ","),
        }
    }

    /// From the way the gate writes one: `1,000.5 L` or `3 packs`.
    pub fn amount(self, english: impl Display) -> String {
        let english = english.to_string();
        let translated = english.split_once(' ').and_then(|(number, unit)| {
            Some(format!("{} {}", self.number(number), self.say(format!("unit-{unit}")).text()?))
        });
        translated.unwrap_or(english)
    }

    /// A wholesaler may have claims of its own, which keep their names.
    pub fn claim(self, claim: &str) -> String {
        self.say(format!("claim-{claim}")).text().unwrap_or_else(|| claim.replace('_', " "))
    }

    pub fn stated_rule(self, subject: &str, demand: &Demand) -> String {
        let message = match demand {
            Demand::Never => self.say("stated-never"),
            Demand::Only(claim) => self.say("stated-only").with("claim", self.claim(claim)),
            Demand::AtMost(limit) => self.say("stated-at-most").with("limit", self.amount(limit)),
        };
        message.with("subject", subject).to_string()
    }

    /// `Mon 4 Jan`, never broken over two lines.
    pub fn day(self, day: Date) -> String {
        let message = self
            .say("day")
            .with("weekday", self.weekday(day.weekday()))
            .with("day", day.day())
            .with("month", self.nth_word("months", day.month() - 1))
            .with("monthNumber", day.month());
        message.to_string().replace(' ', NO_BREAK_SPACE)
    }

    pub fn weekday(self, weekday: Weekday) -> String {
        self.nth_word("weekdays", weekday.to_monday_zero_offset())
    }

    fn nth_word(self, list: &str, index: i8) -> String {
        self.say(list).to_string().split(' ').nth(index as usize).unwrap_or_default().to_owned()
    }

    pub fn moment(self, at: DateTime) -> String {
        let message = self.say("moment").with("day", self.day(at.date()));
        message
            .with("hour", at.hour())
            .with("minute", format_args!("{:02}", at.minute()))
            .to_string()
            .replace(' ', NO_BREAK_SPACE)
    }

    pub fn role(self, role: &Role) -> String {
        match role {
            Role::Manager => self.say("role-manager"),
            Role::Approver(id) => self.say("role-approver-named").with("approver", id),
            Role::Staff => self.say("role-staff"),
        }
        .to_string()
    }

    /// Their role, if they gave no name.
    pub fn name_of(self, person: &Person) -> String {
        if person.name.is_empty() { self.role(&person.role) } else { person.name.clone() }
    }

    /// Empty if the wholesaler gives it no name in this language.
    pub fn name_of_product(self, product: &Product) -> &str {
        match self {
            Self::English => &product.name_en,
            Self::Finnish => &product.name_fi,
            Self::Swedish => &product.name_sv,
        }
    }

    /// From the rule and its details. A rule without a message here keeps the gate's own English one.
    pub fn reason(self, finding: &Finding) -> String {
        let details = finding.details.as_object().into_iter().flatten();
        let mut message = details.fold(self.say(format!("rule-{}", finding.rule)), |message, (name, value)| {
            match (name.strip_suffix("Cents").zip(value.as_i64()), value) {
                (Some((name, cents)), _) => message.with(name, self.euros(cents)),
                (None, Value::String(text)) if name == "amount" || name == "usual" => {
                    message.with(name, self.amount(text))
                }
                (None, Value::String(text)) => message.with(name, text),
                (None, other) => message.with(name, other),
            }
        });
        if let (Some(subject), Ok(demand)) =
            (finding.details["subject"].as_str(), Demand::deserialize(&finding.details["demand"]))
        {
            message = message.with("rule", self.stated_rule(subject, &demand));
        }
        message.text().unwrap_or_else(|| finding.message.clone())
    }
}

#[cfg(test)]
mod tests {
    use dock_rules::rule::Rule;
    use jiff::civil::date;
    use serde_json::json;

    use super::*;

    fn in_each(write: impl Fn(Language) -> String) -> [String; 3] {
        Language::ALL.map(|language| write(language).replace(NO_BREAK_SPACE, " "))
    }

    #[test]
    fn money_and_time_read_as_each_language_writes_them() {
        assert_eq!(in_each(|language| language.euros(123_450)), ["€1,234.50", "1 234,50 €", "1 234,50 €"]);
        assert_eq!(
            in_each(|language| language.moment(date(2027, 1, 4).at(15, 0, 0, 0))),
            ["Mon 4 Jan at 15:00", "ma 4.1. klo 15.00", "mån 4 jan kl. 15.00"]
        );
    }

    #[test]
    fn amounts_read_as_each_language_writes_them() {
        assert_eq!(in_each(|language| language.amount("1,000.5 L")), ["1,000.5 L", "1 000,5 l", "1 000,5 l"]);
        assert_eq!(in_each(|language| language.amount("1 pack")), ["1 pack", "1 pakkaus", "1 förpackning"]);
    }

    #[test]
    fn a_finding_is_told_from_its_details_or_else_in_the_gates_words() {
        let bare = Finding::new(Rule::PerOrderLimit, "Too much.");
        assert_eq!(Language::Finnish.reason(&bare), "Too much.");
        let told = Language::Finnish.reason(&bare.with(json!({ "limitCents": 50_000 })));
        assert!(told.starts_with("Summa ylittää rajan 500,00"), "{told}");
    }
}
