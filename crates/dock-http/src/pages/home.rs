//! The public front page.

use askama::Template;

use super::page::{Page, Rendered, render};

#[derive(Template)]
#[template(path = "home.html")]
struct Landing {
    page: Page,
}

pub async fn landing(page: Page) -> Rendered {
    render(Landing { page })
}
