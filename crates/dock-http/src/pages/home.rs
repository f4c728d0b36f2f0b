//! The public front page, and the staff's.

use askama::Template;
use dock_app::people;
use dock_rules::person::Person;

use super::page::{Page, Rendered, render};
use super::who::Staff;

#[derive(Template)]
#[template(path = "home.html")]
struct Landing {
    page: Page,
}

pub async fn landing(page: Page) -> Rendered {
    render(Landing { page })
}

#[derive(Template)]
#[template(path = "ops.html")]
struct Ops {
    page: Page,
    me: Person,
    people: Vec<Person>,
}

pub async fn ops(Staff { page, person }: Staff) -> Rendered {
    render(Ops { people: people::colleagues(&page.app, &person).await?, page, me: person })
}
