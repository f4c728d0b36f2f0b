//! The intake's concerns, questions and choices, in the reader's language.

use dock_app::intake::{Effect, Topic};

use super::page::Page;

/// An ask as it is shown. What came through the agent is kept out of Dock's own sentences.
pub struct Told {
    pub question: String,
    pub facts: Vec<String>,
    pub agents_words: String,
}

impl Page {
    pub fn tell(&self, topic: &Topic) -> Told {
        let (question, facts, agents_words) = match topic {
            Topic::UnusualAmount { text, said, usual, ordered } => {
                let usual = self.say("ask-usual").with("usual", self.amount(usual));
                let ordered =
                    ordered.iter().map(|ordered| self.say("ask-ordered").with("amount", self.amount(ordered)));
                let question = self.say("ask-unusual-amount").with("amount", self.amount(said));
                (question, [usual].into_iter().chain(ordered).collect(), text.clone())
            }
            Topic::RuleBroken { text, product_id, amount, rule } => {
                let broken = self
                    .say("rule-kitchen_rule")
                    .with("name", self.product_label(product_id))
                    .with("rule", self.stated_rule(&rule.subject, &rule.demand));
                let total = amount.iter().map(|total| self.say("ask-exception").with("amount", self.amount(total)));
                (self.say("ask-rule-broken"), [broken].into_iter().chain(total).collect(), text.clone())
            }
            Topic::DayNotMet { day, texts } => {
                let why = self.say(if texts.is_empty() { "ask-no-delivery" } else { "ask-too-late" });
                (self.say("ask-day-not-met"), vec![why.with("day", self.day(*day))], texts.join(" · "))
            }
            Topic::HowMuch { text, .. } => (self.say("ask-how-much"), Vec::new(), text.clone()),
            Topic::HowManyPacks { text, said, product_id, .. } => {
                let sold_as = self.say("ask-sold-as").with("product", self.product_label(product_id));
                (self.say("ask-how-many-packs").with("amount", self.amount(said)), vec![sold_as], text.clone())
            }
            Topic::WhichKind { text } => (self.say("ask-which-kind"), Vec::new(), text.clone()),
            Topic::NotSold { text } => (self.say("ask-stand-in"), vec![self.say("ask-not-sold")], text.clone()),
        };
        Told { question: question.to_string(), facts: facts.iter().map(ToString::to_string).collect(), agents_words }
    }

    pub fn choice(&self, topic: &Topic, effect: &Effect) -> String {
        let message = match effect {
            Effect::SetPacks { product_id, packs, .. } => {
                return format!("{packs} × {}", self.product_label(product_id));
            }
            Effect::Pick { product_id, .. } => return self.product_label(product_id),
            Effect::Confirm { .. } => self.say("choice-confirm"),
            Effect::SetQuantity { quantity, .. } => self.say("choice-amount").with("amount", self.amount(quantity)),
            Effect::SetDay(day) => self.say("choice-day").with("day", self.day(*day)),
            Effect::LeaveOut(_) if matches!(topic, Topic::DayNotMet { .. }) => self.say("choice-keep-day"),
            Effect::LeaveOut(_) => self.say("choice-leave-out"),
            Effect::Cancel => self.say("choice-cancel"),
        };
        message.to_string()
    }
}
