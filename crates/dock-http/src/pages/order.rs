//! A kitchen's orders, and the page on which one is read, signed off or taken back.

use askama::Template;
use axum::extract::{Path, Query};
use axum::response::Redirect;
use axum::{Form, Json};
use dock_app::orders::sign_off::{Budget, Review};
use dock_app::orders::{self, OrderFilter};
use dock_app::people::decisions::{self, Choice};
use dock_proof::approval::Verdict;
use dock_proof::passkey::Prompt;
use dock_rules::gate::change_findings;
use dock_rules::money::{Cents, share};
use dock_rules::order::{Order, Status};
use serde::Deserialize;

use super::access::Signed;
use super::page::{Page, Rendered, render};
use super::problem::Problem;
use super::who::Member;

const ORDERS_PER_PAGE: i64 = 30;

#[derive(Template)]
#[template(path = "orders.html")]
struct Orders {
    page: Page,
    orders: Vec<Order>,
    older: Option<i64>,
}

#[derive(Deserialize)]
pub struct Position {
    before: Option<i64>,
}

pub async fn list(member: Member, Query(Position { before }): Query<Position>) -> Rendered {
    let filter = OrderFilter { status: None, before, limit: ORDERS_PER_PAGE };
    let (orders, older) = member.view(move |view| orders::list(view, filter)).await?;
    render(Orders { page: member.page, orders, older })
}

#[derive(Template)]
#[template(path = "order.html")]
struct OrderPage {
    page: Page,
    review: Review,
    agents_words: Option<String>,
    may_decide: bool,
}

/// The week's budget as a bar. Widths are hundredths of it.
struct Meter {
    budget_cents: Cents,
    others_cents: Cents,
    /// Below zero if the week is over its budget.
    left_cents: Cents,
    others_width: i64,
    spent_width: i64,
}

impl OrderPage {
    fn waits(&self) -> bool {
        self.review.order.status == Status::PendingApproval
    }

    /// A waiting order is for its approvers to decline.
    fn can_withdraw(&self) -> bool {
        !self.waits() && change_findings(&self.review.order, &self.page.app.settings.calendar, self.page.now).is_none()
    }

    fn approver_names(&self) -> String {
        Vec::from_iter(self.review.approvers.iter().map(|approver| approver.name.as_str())).join(", ")
    }

    fn decided_by(&self) -> Option<&str> {
        let sign_off = self.review.order.sign_off.as_ref()?;
        let id = sign_off.decided_by.as_ref()?;
        let named = sign_off.approvers.iter().chain(&self.review.approvers).find(|approver| approver.id == *id);
        Some(named.map_or(id, |approver| &approver.name))
    }

    fn meter(&self) -> Option<Meter> {
        let &Budget { budget_cents, spent_cents } = self.review.budget.as_ref().filter(|_| self.waits())?;
        let week = self.page.app.settings.calendar.week(self.review.order.placed_at);
        let others_cents = spent_cents - self.review.order.held.cents.get(&week).copied().unwrap_or(0);
        let width = |cents| share(cents, 100, budget_cents.max(spent_cents).max(1));
        let (others_width, spent_width) = (width(others_cents), width(spent_cents));
        Some(Meter { budget_cents, others_cents, left_cents: budget_cents - spent_cents, others_width, spent_width })
    }
}

pub async fn show(member: Member, Path(id): Path<String>) -> Rendered {
    let review = decisions::review(&member.page.app, &member.person, &id).await?;
    let (agents_words, review) =
        member.view(move |view| Ok((decisions::agents_words(view, &review.order)?, review))).await?;
    render(OrderPage {
        may_decide: decisions::may_decide(&member.person, &review),
        page: member.page,
        review,
        agents_words,
    })
}

#[derive(Deserialize)]
pub struct Pressed {
    decision: Verdict,
    digest: String,
}

impl Pressed {
    fn on(self, order_id: String) -> Choice {
        Choice { order_id, order_digest: self.digest, verdict: self.decision }
    }
}

pub async fn ask_to_decide(
    member: Member,
    Path(id): Path<String>,
    Form(form): Form<Pressed>,
) -> Result<Json<Prompt>, Problem> {
    Ok(Json(decisions::ask(&member.page.app, &member.person, &form.on(id)).await?))
}

pub async fn decide(
    member: Member,
    Path(id): Path<String>,
    Form(form): Form<Signed<Pressed>>,
) -> Result<Redirect, Problem> {
    let order = decisions::decide(&member.page.app, &member.person, form.fields.on(id), &form.answer).await?;
    Ok(Redirect::to(&orders::page_path(&order.id)))
}

pub async fn withdraw(member: Member, Path(id): Path<String>) -> Result<Redirect, Problem> {
    let order = member.act(move |desk| desk.attempt("a withdrawal", |desk| orders::withdraw(desk, &id, None))).await?;
    Ok(Redirect::to(&orders::page_path(&order.id)))
}
