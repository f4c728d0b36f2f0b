//! The people who sign in, what each may do, and the invites that bring them in.

use std::fmt;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// Counted from when the invite opens.
pub const INVITE_LIFETIME: SignedDuration = SignedDuration::from_hours(72);
pub const NAME_CHARS_MAX: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", content = "approverId", rename_all = "snake_case")]
pub enum Role {
    Manager,
    /// Signs as the approver with this id, for as long as the mandate names it.
    Approver(String),
    /// The wholesaler's own, who belong to no kitchen.
    Staff,
}

impl Role {
    /// Reads what `Display` writes.
    pub fn parse(text: &str) -> Option<Self> {
        let approver = text.strip_prefix("approver ").map(|id| Self::Approver(id.to_owned()));
        approver.or_else(|| [Self::Manager, Self::Staff].into_iter().find(|role| role.to_string() == text))
    }

    pub fn approver_id(&self) -> Option<&str> {
        match self {
            Self::Approver(id) => Some(id),
            Self::Manager | Self::Staff => None,
        }
    }

    /// Nobody gives more power than they have, except that managers invite approvers.
    pub fn may_give(&self, role: &Self) -> bool {
        self == role || matches!((self, role), (Self::Manager, Self::Approver(_)))
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Manager => f.write_str("manager"),
            Self::Approver(id) => write!(f, "approver {id}"),
            Self::Staff => f.write_str("staff"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Person {
    pub id: String,
    /// `None` for staff.
    pub kitchen: Option<String>,
    #[serde(flatten)]
    pub role: Role,
    /// May be empty.
    pub name: String,
    pub joined_at: Timestamp,
    pub revoked_at: Option<Timestamp>,
}

impl Person {
    pub fn is_active(&self) -> bool {
        self.revoked_at.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Invite {
    pub id: String,
    /// `None` for staff.
    pub kitchen: Option<String>,
    #[serde(flatten)]
    pub role: Role,
    /// What the invite page suggests as the person's name. May be empty.
    pub name: String,
    /// The id of the person who made it, or `None` if it came from the wholesaler's side.
    pub by: Option<String>,
    /// Whether one of the kitchen's people has confirmed the wholesaler's invite.
    pub confirmed: bool,
    pub opens_at: Timestamp,
    pub expires_at: Timestamp,
}

impl Invite {
    /// Whether the kitchen's people still have time to stop it before it can be used.
    pub fn is_held(&self, now: Timestamp) -> bool {
        now < self.opens_at
    }

    /// Whether it came from the wholesaler's side, and none of the kitchen's people has answered it.
    pub fn is_unanswered(&self) -> bool {
        self.by.is_none() && !self.confirmed
    }

    pub fn confirm(&mut self, now: Timestamp) {
        self.confirmed = true;
        self.opens_at = self.opens_at.min(now);
        self.expires_at = self.opens_at + INVITE_LIFETIME;
    }
}

/// A name as it is kept: on one line, with single spaces, and of bounded length.
pub fn tidy_name(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| c.is_whitespace() || c.is_control()).filter(|w| !w.is_empty()).collect();
    words.join(" ").chars().take(NAME_CHARS_MAX).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_manager_gives_a_role_other_than_their_own() {
        let roles = [Role::Manager, Role::Approver("chef".into()), Role::Approver("head".into()), Role::Staff];
        let given = |by: &Role| roles.iter().filter(|role| by.may_give(role)).map(Role::to_string).collect::<Vec<_>>();
        assert_eq!(given(&roles[0]), ["manager", "approver chef", "approver head"]);
        assert_eq!(given(&roles[1]), ["approver chef"]);
        assert_eq!(given(&roles[3]), ["staff"]);
    }
}
