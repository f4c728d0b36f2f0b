//! Who is asking. A handler that takes one of these is reached only by such a person, signed in.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use dock_app::people::{self, sessions};
use dock_app::{Actor, App, Desk, View};
use dock_rules::person::Person;

use super::page::{Account, Page};
use super::problem::Problem;
use super::{cookies, memory, ops};

const KITCHEN_TABS: &[(&str, &str)] =
    &[("/k", "nav-waiting"), ("/k/orders", "nav-orders"), (memory::PATH, "nav-memory"), ("/k/people", "nav-people")];

/// One of a kitchen's people.
pub struct Member {
    pub page: Page,
    pub person: Person,
}

pub struct Staff {
    pub page: Page,
    pub person: Person,
}

/// Anyone. `person` is there if they are signed in to some kitchen.
pub struct Visitor {
    pub page: Page,
    pub person: Option<Person>,
}

impl Staff {
    /// Who a kitchen's ledger says did it.
    pub fn actor(&self) -> Actor {
        Actor::Staff(self.person.id.clone())
    }
}

impl Member {
    /// Reads their own kitchen, and so finds nothing of any other.
    pub async fn view<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut View<'_, '_>) -> dock_app::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        Ok(self.page.app.view(people::kitchen_of(&self.person)?, work).await?)
    }

    pub async fn act<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Desk<'_, '_>) -> dock_app::Result<T> + Send + 'static,
    ) -> Result<T, Problem> {
        Ok(people::act(&self.page.app, &self.person, work).await?)
    }
}

/// Someone signed in on the other side is asked to sign in again, with their passkey for this one.
async fn signed_in(parts: &mut Parts, app: &Arc<App>, as_staff: bool) -> Result<(Page, Person), Problem> {
    let secret = cookies::SESSION.read(app, &parts.headers).ok_or(Problem::SignedOut)?;
    let person = sessions::holder(app, &secret).await?;
    let person = person.filter(|person| person.kitchen.is_none() == as_staff).ok_or(Problem::SignedOut)?;
    let page = Page::from_request_parts(parts, app).await?;
    let account = Account {
        name: page.name_of(&person),
        place: people::place_name(app, person.kitchen.as_deref()).await?,
        tabs: if as_staff { ops::TABS } else { KITCHEN_TABS },
    };
    Ok((Page { account: Some(account), ..page }, person))
}

impl FromRequestParts<Arc<App>> for Page {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<App>) -> Result<Self, Problem> {
        parts.extensions.get().cloned().ok_or(Problem::Fault)
    }
}

impl FromRequestParts<Arc<App>> for Member {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        signed_in(parts, app, false).await.map(|(page, person)| Self { page, person })
    }
}

impl FromRequestParts<Arc<App>> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        signed_in(parts, app, true).await.map(|(page, person)| Self { page, person })
    }
}

impl FromRequestParts<Arc<App>> for Visitor {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self, Problem> {
        match signed_in(parts, app, false).await {
            Err(Problem::SignedOut) => Ok(Self { page: Page::from_request_parts(parts, app).await?, person: None }),
            other => other.map(|(page, person)| Self { page, person: Some(person) }),
        }
    }
}
