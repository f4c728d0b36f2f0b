//! A kitchen's people, who invite each other.

use askama::Template;
use axum::{Form, Json};
use dock_app::people::{self, guard, invites};
use dock_proof::passkey::Prompt;
use dock_rules::person::{Invite, Person, Role};
use serde::Deserialize;

use super::access::Signed;
use super::page::{Page, Rendered, render};
use super::problem::Problem;
use super::who::Member;

#[derive(Template)]
#[template(path = "people.html")]
struct People {
    page: Page,
    me: Person,
    people: Vec<Person>,
    invites: Vec<Invite>,
    roles_to_give: Vec<Role>,
    /// That of the invite just made.
    link: Option<String>,
}

pub async fn show(member: Member) -> Rendered {
    show_with(member, None).await
}

async fn show_with(member: Member, link: Option<String>) -> Rendered {
    let giver = member.person.clone();
    let read = member.view(move |view| Ok((guard::open_invites(view)?, invites::roles_to_give(view, &giver)?)));
    let (invites, roles_to_give) = read.await?;
    let people = people::colleagues(&member.page.app, &member.person).await?;
    render(People { page: member.page, me: member.person, people, invites, roles_to_give, link })
}

#[derive(Deserialize)]
pub struct Wanted {
    role: String,
}

impl Wanted {
    pub fn role(&self) -> Result<Role, Problem> {
        Role::parse(&self.role).ok_or(Problem::Invalid)
    }
}

pub async fn ask_to_invite(member: Member, Form(form): Form<Wanted>) -> Result<Json<Prompt>, Problem> {
    Ok(Json(invites::ask_to_invite(&member.page.app, &member.person, &form.role()?).await?))
}

pub async fn invite(member: Member, Form(form): Form<Signed<Wanted>>) -> Rendered {
    let issued = invites::invite(&member.page.app, &member.person, form.fields.role()?, &form.answer).await?;
    show_with(member, Some(issued.url)).await
}
