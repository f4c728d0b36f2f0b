//! Entries in plain words. `dock verify` holds a saved entry's text against these sentences, so they must not change.

use dock_rules::calendar::day_name;
use dock_rules::gate::Outcome;
use dock_rules::money::euros;
use dock_rules::order::Status;
use dock_rules::text::counted;

use super::event::*;

pub(super) fn of(event: &Event, actor: &str) -> String {
    let who = match actor.split_once(':') {
        Some(("agent", id)) => format!("Agent {id}"),
        Some(("person", id)) => format!("Person {id}"),
        Some(("staff", id)) => format!("The wholesaler's staff member {id}"),
        None if actor == "dock" => "Dock".to_owned(),
        _ => format!("The {actor}"),
    };
    match event {
        Event::Kitchen(step) => kitchen(step, &who),
        Event::Mandate(step) => mandate(step, &who),
        Event::Connector(step) => connector(step, &who),
        Event::Person(step) => person(step, &who),
        Event::Intake(step) => intake(step, &who),
        Event::Memory(MemoryStep::RuleStated { rule_id, .. }) => {
            format!("{who} stated rule {rule_id} for the kitchen.")
        }
        Event::Memory(MemoryStep::RuleRemoved { rule_id }) => format!("{who} removed the kitchen's rule {rule_id}."),
        Event::Quote(quoted) => quote(quoted, &who),
        Event::Order(change) => order(change, &who),
        Event::Delivery(reported) => delivery(reported, &who),
        Event::Refusal(refused) => refusal(refused, &who),
    }
}

fn reasons(rules: &[Reason]) -> String {
    rules.iter().map(|reason| format!(" {} (rule {})", reason.message, reason.rule)).collect()
}

fn kitchen(step: &KitchenStep, who: &str) -> String {
    match step {
        KitchenStep::Added { kitchen, org, key_id, key_kept_by_dock } => {
            let keeper = if *key_kept_by_dock { "Dock keeps" } else { "It holds" };
            format!(
                "{who} added kitchen {kitchen} of organisation {org}. {keeper} the key {key_id} that signs its mandates."
            )
        }
        KitchenStep::Changed { org } => format!("{who} changed the kitchen's details. Its organisation is {org}."),
        KitchenStep::KeyConfirmed { key_id } => format!("{who} confirmed the key {key_id}, which now signs mandates."),
        KitchenStep::KeyStopped { key_id } => format!("{who} stopped the change to the key {key_id}."),
        KitchenStep::TermsSet { delivery_days, minimum_order_cents, delivery_fee_cents } => format!(
            "{who} set the kitchen's terms: delivery on {}, a minimum order of {}, and a delivery fee of {}.",
            delivery_days.join(", "),
            euros(*minimum_order_cents),
            euros(*delivery_fee_cents)
        ),
        KitchenStep::AgentSuspended { agent_id } => format!("{who} suspended agent {agent_id}."),
        KitchenStep::AgentResumed { agent_id } => format!("{who} let agent {agent_id} order again."),
        KitchenStep::KeyChanged { key_id, from } => {
            format!("{who} set the key that signs mandates to {key_id}, from {from:.0}.")
        }
    }
}

fn mandate(step: &MandateStep, who: &str) -> String {
    match step {
        MandateStep::Accepted { agent_id, per_order_limit_cents, weekly_budget_cents, .. } => format!(
            "Dock accepted a mandate for agent {agent_id}: {} an order alone, and {} a week.",
            euros(*per_order_limit_cents),
            euros(*weekly_budget_cents)
        ),
        MandateStep::Issued { agent_id, .. } => {
            format!("{who} signed a mandate for agent {agent_id} with the key that Dock keeps.")
        }
        MandateStep::Retired { through } => format!("{who} retired every mandate issued up to {through:.0}."),
    }
}

fn connector(step: &ConnectorStep, who: &str) -> String {
    match step {
        ConnectorStep::Issued { connector_id, agent_id } => {
            format!("{who} issued connector address {connector_id} for agent {agent_id}.")
        }
        ConnectorStep::Revoked { connector_id } => format!("{who} revoked connector address {connector_id}."),
    }
}

fn person(step: &PersonStep, who: &str) -> String {
    match step {
        PersonStep::Invited { invite_id, role, from } => {
            format!("{who} made invite {invite_id} for the role of {role}, usable from {from:.0}.")
        }
        PersonStep::InviteConfirmed { invite_id } => format!("{who} confirmed invite {invite_id}."),
        PersonStep::InviteStopped { invite_id } => format!("{who} stopped invite {invite_id}."),
        PersonStep::Enrolled { invite_id, role, .. } => {
            format!("{who} made a passkey with invite {invite_id}, and joined as {role}.")
        }
        PersonStep::Revoked { person_id } => format!("{who} ended the passkeys and sessions of person {person_id}."),
    }
}

fn intake(intake: &Intake, who: &str) -> String {
    let request = &intake.request_id;
    match &intake.step {
        IntakeStep::Opened { needed_by, .. } => {
            let by = needed_by.map(|day| format!(", needed by {}", day_name(day))).unwrap_or_default();
            format!("{who} opened request {request}{by}.")
        }
        IntakeStep::Submitted { items, .. } => {
            format!("{who} submitted a need of {}, as request {request}.", counted(*items, "item"))
        }
        IntakeStep::Asked { count, are_concerns, .. } => {
            let what = counted(*count, if *are_concerns { "likely mistake" } else { "question" });
            format!("Dock put {what} to the buyer, on request {request}.")
        }
        IntakeStep::Answered { channel, verified, .. } => {
            let how = match channel {
                Channel::Relayed => "passed on the buyer's answer",
                Channel::ProtocolElicitation => "returned the answer from its client's form",
                Channel::AnswerLink => "answered on Dock's own page",
            };
            format!(
                "{who} {how}, on request {request}. It is {}.",
                if *verified { "a signed-in person's" } else { "not verified" }
            )
        }
        IntakeStep::Channel { via, connector_id, .. } => {
            format!("Request {request} came through {via} address {connector_id}.")
        }
    }
}

fn quote(quoted: &Quoted, who: &str) -> String {
    let preview = match quoted.preview {
        Outcome::Committed => "It was within the mandate.",
        Outcome::PendingApproval => "An order would need a sign-off:",
        Outcome::Refused => "An order would be refused:",
    };
    let (total, day) = (euros(quoted.total_cents), day_name(quoted.deliver_on));
    format!("{who} was quoted {total} for {}, for {day}. {preview}{}", quoted.summary, reasons(&quoted.rules))
}

fn order(change: &OrderChange, who: &str) -> String {
    let (total, day) = (euros(change.total_cents), day_name(change.deliver_on));
    let replacing = change.replaces.as_ref().map(|old| format!(", in place of {old}")).unwrap_or_default();
    let order = format!("order {} ({}; {total}, for {day}{replacing})", change.order_id, change.summary);
    match (change.step, &change.approver_id) {
        (Status::PendingApproval, _) => {
            format!("{who} placed {order}. It waits for a sign-off:{}", reasons(&change.rules))
        }
        (Status::Committed, None) => format!("{who} placed {order}. It was within the mandate, and is committed."),
        (Status::Committed, Some(approver)) => {
            format!("Approver {approver} approved {order} with a passkey. It is committed.")
        }
        (Status::Declined, approver) => {
            format!("Approver {} declined {order} with a passkey.", approver.as_deref().unwrap_or_default())
        }
        (Status::Expired, _) => format!("Nobody signed {order} before its cut-off, so it expired."),
        (Status::Withdrawn, _) => format!("{who} took back {order}."),
        (Status::Replaced, _) => {
            format!("Order {} replaced {order}.", change.replaced_by.as_deref().unwrap_or_default())
        }
        (Status::Delivered, _) => format!("{who} delivered {order}."),
    }
}

fn delivery(reported: &DeliveryReported, who: &str) -> String {
    let correction = if reported.is_correction { "Correction: " } else { "" };
    let day = reported.delivered_on.map(|day| format!(" on {}", day_name(day))).unwrap_or_default();
    let difference = |line: &Difference| format!(" {}: {} came, of {} ordered.", line.name, line.came, line.ordered);
    let differences: String = reported.differences.iter().map(difference).collect();
    let (total, ordered) = (euros(reported.total_cents), euros(reported.ordered_cents));
    let budget = if total == ordered { total } else { format!("{total} instead of {ordered}") };
    let (step, order) = (reported.step, &reported.order_id);
    format!("{correction}{who} {step} order {order}{day}.{differences} The budget counts {budget}.")
}

fn refusal(refused: &Refused, who: &str) -> String {
    let left_out = match refused.left_out {
        0 => String::new(),
        count => format!(" Before this, {} went unrecorded, to keep the ledger readable.", counted(count, "refusal")),
    };
    format!("{who} tried {}, and was refused:{}{left_out}", refused.operation, reasons(&refused.rules))
}
