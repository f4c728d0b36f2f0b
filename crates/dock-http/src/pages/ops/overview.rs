//! The console's first page: today, and what needs attention.

use askama::Template;
use dock_app::console::catalogue::{self, Gap};
use dock_app::console::orders::{self, Today};
use dock_app::console::refusals;
use dock_app::outbox::{self, Counts};
use dock_app::{people, recalls};
use dock_rules::money::share;
use dock_rules::person::Person;

use crate::pages::page::{Page, Rendered, render};
use crate::pages::who::Staff;

#[derive(Template)]
#[template(path = "ops/overview.html")]
struct Overview {
    page: Page,
    today: Today,
    refusals: Vec<(String, i64)>,
    gaps: Vec<(Gap, usize)>,
    webhooks: Counts,
    standing_recalls: usize,
    me: Person,
    people: Vec<Person>,
}

impl Overview {
    fn refusal_count(&self) -> i64 {
        self.refusals.iter().map(|(_, count)| count).sum()
    }

    /// In hundredths of the longest bar, which is the first.
    fn bar_width(&self, count: &i64) -> i64 {
        share(*count, 100, self.refusals.first().map_or(1, |(_, most)| *most)).max(1)
    }
}

pub async fn show(Staff { page, person }: Staff) -> Rendered {
    let app = &page.app;
    render(Overview {
        today: orders::today(app).await?,
        refusals: refusals::by_rule(app).await?,
        gaps: catalogue::gaps(&app.catalogue()),
        webhooks: outbox::count(app).await?,
        standing_recalls: recalls::list(app).await?.iter().filter(|recall| recall.lifted_at.is_none()).count(),
        people: people::colleagues(app, &person).await?,
        me: person,
        page,
    })
}
