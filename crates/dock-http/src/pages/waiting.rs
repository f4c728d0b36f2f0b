//! A kitchen's first page: the orders that wait, and the wholesaler's changes that do.

use askama::Template;
use axum::Form;
use axum::extract::Path;
use axum::response::Redirect;
use dock_app::orders::{self, OrderFilter};
use dock_app::people::guard::{self, Response};
use dock_rules::kitchen::NextKey;
use dock_rules::order::{Order, Status};
use dock_rules::person::Invite;
use serde::Deserialize;

use super::page::{Page, Rendered, render};
use super::problem::Problem;
use super::who::Member;

/// Any beyond these are in the list of all orders, and come up here as these are decided.
const WAITING_SHOWN_MAX: i64 = 200;

#[derive(Template)]
#[template(path = "waiting.html")]
struct Waiting {
    page: Page,
    orders: Vec<Order>,
    next_key: Option<NextKey>,
    invites: Vec<Invite>,
}

pub async fn show(member: Member) -> Rendered {
    let filter = OrderFilter { status: Some(Status::PendingApproval), before: None, limit: WAITING_SHOWN_MAX };
    let read = member
        .view(move |view| Ok((orders::list(view, filter)?.0, guard::pending_key(view), guard::open_invites(view)?)));
    let (mut orders, next_key, mut invites) = read.await?;
    orders.sort_by_key(Order::waits_until);
    invites.retain(Invite::is_unanswered);
    render(Waiting { page: member.page, orders, next_key, invites })
}

#[derive(Deserialize)]
pub struct Pressed {
    answer: Response,
}

pub async fn answer_invite(
    member: Member,
    Path(id): Path<String>,
    Form(form): Form<Pressed>,
) -> Result<Redirect, Problem> {
    member.act(move |desk| guard::answer_invite(desk, &id, form.answer)).await?;
    Ok(Redirect::to(&member.page.path))
}

pub async fn answer_key(
    member: Member,
    Path(key): Path<String>,
    Form(form): Form<Pressed>,
) -> Result<Redirect, Problem> {
    member.act(move |desk| guard::answer_key(desk, &key, form.answer)).await?;
    Ok(Redirect::to(&member.page.path))
}
