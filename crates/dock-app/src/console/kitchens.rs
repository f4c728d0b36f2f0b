//! Finding a kitchen, and what staff may know of it.

use std::sync::Arc;

use dock_rules::kitchen::Profile;
use dock_rules::mandate::Approver;
use dock_rules::person::{Invite, Person};

use super::{PAGE_ROWS, Paged, Sought};
use crate::people::{guard, invites};
use crate::{App, Result};

/// Kitchens to a transaction, so that a search for a rare name holds up no other reader.
const SEARCHED_AT_ONCE: i64 = 500;

/// The id and name of each kitchen after `after` that has the words of `text` in either.
pub async fn search(app: &App, text: &str, mut after: String) -> Result<Paged<(String, String)>> {
    let (sought, mut found) = (Sought::new(text), Vec::new());
    while found.len() <= PAGE_ROWS {
        let batch = app.store.read(move |tx| tx.kitchen_names_after(&after, SEARCHED_AT_ONCE)).await?;
        let Some((last, _)) = batch.last() else { break };
        after = last.clone();
        found.extend(batch.into_iter().filter(|(id, name)| sought.is_in([id.as_str(), name])));
    }
    Ok(Paged::cut(found, |(id, _)| id.clone()))
}

pub struct Customer {
    pub id: String,
    /// Without the rules that the kitchen has stated.
    pub profile: Profile,
    /// Without their names.
    pub people: Vec<Person>,
    pub invites: Vec<Invite>,
    pub approvers: Vec<Approver>,
}

pub async fn find(app: &Arc<App>, id: &str) -> Result<Customer> {
    app.view(id, |view| {
        let people = view.tx.people_of(Some(&view.kitchen.id))?.into_iter().filter(Person::is_active);
        Ok(Customer {
            id: view.kitchen.id.clone(),
            profile: Profile { stated_rules: Vec::new(), ..view.kitchen.profile.clone() },
            people: people.map(|person| Person { name: String::new(), ..person }).collect(),
            invites: guard::open_invites(view)?,
            approvers: invites::named_approvers(view)?,
        })
    })
    .await
}
