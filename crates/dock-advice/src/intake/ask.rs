//! Something that only the buyer can answer: a likely mistake, or a question.

use dock_rules::quantity::Quantity;
use dock_rules::stated::StatedRule;
use dock_rules::text::listed;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub const CONFIRM: &str = "confirm";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ask {
    pub key: String,
    /// In English. Pages put the topic in the reader's language instead.
    pub message: String,
    pub topic: Topic,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Topic {
    /// `ordered` is what other orders already bring that day.
    UnusualAmount {
        text: String,
        said: Quantity,
        usual: String,
        ordered: Option<String>,
    },
    /// `amount` is what an exception would cover, if it is known.
    RuleBroken {
        text: String,
        product_id: String,
        amount: Option<String>,
        rule: StatedRule,
    },
    /// `texts` are the items that cannot come; none if the day has no delivery at all.
    DayNotMet {
        day: Date,
        texts: Vec<String>,
    },
    HowMuch {
        item: usize,
        text: String,
    },
    HowManyPacks {
        item: usize,
        text: String,
        said: Quantity,
        product_id: String,
    },
    WhichKind {
        text: String,
    },
    NotSold {
        text: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Choice {
    pub id: String,
    pub label: String,
    pub effect: Effect,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Effect {
    Confirm { subject: String, up_to_milli: i64 },
    SetQuantity { item: usize, quantity: Quantity },
    SetPacks { item: usize, product_id: String, packs: i64 },
    Pick { item: usize, product_id: String },
    SetDay(Date),
    LeaveOut(Vec<usize>),
    Cancel,
}

impl Topic {
    pub fn is_concern(&self) -> bool {
        matches!(self, Self::UnusualAmount { .. } | Self::RuleBroken { .. } | Self::DayNotMet { .. })
    }
}

impl Choice {
    pub(super) fn new(id: impl Into<String>, label: impl Into<String>, effect: Effect) -> Self {
        Self { id: id.into(), label: label.into(), effect }
    }

    pub(super) fn cancel() -> Self {
        Self::new("cancel", "Order nothing", Effect::Cancel)
    }

    pub(super) fn confirm(subject: &str, up_to_milli: i64) -> Self {
        Self::new(CONFIRM, "Yes, that is what I meant", Effect::Confirm { subject: subject.to_owned(), up_to_milli })
    }

    pub(super) fn quantity(item: usize, quantity: Quantity) -> Self {
        let id = format!("use_{}_{}", quantity.amount, quantity.unit);
        Self::new(id, format!("Make it {quantity}"), Effect::SetQuantity { item, quantity })
    }
}

impl Ask {
    /// Whether an amount such as `20 L` answers it too.
    pub fn takes_an_amount(&self) -> bool {
        matches!(self.topic, Topic::HowMuch { .. } | Topic::HowManyPacks { .. })
    }

    pub(super) fn effect_of(&self, answer: &str) -> Result<Effect, String> {
        if let Some(choice) = self.choices.iter().find(|choice| choice.id == answer.trim()) {
            return Ok(choice.effect.clone());
        }
        match (&self.topic, answer.parse()) {
            (Topic::HowMuch { item, .. } | Topic::HowManyPacks { item, .. }, Ok(quantity)) => {
                Ok(Effect::SetQuantity { item: *item, quantity })
            }
            _ => {
                let amount = self.takes_an_amount().then_some("an amount like 20 L");
                let answers = self.choices.iter().map(|choice| choice.id.as_str()).chain(amount);
                Err(format!("the answer to {} is {}", self.key, listed(answers, "or")))
            }
        }
    }
}
