//! The operation table, and the one way that any door calls into it.

mod availability;
mod call;
mod explain;
mod fields;
mod input;
mod mandate;
mod operation;
mod order_view;
mod orders;
mod product_view;
mod products;
mod quotes;
mod reply;
pub mod schema;
mod table;

pub use call::{Agent, Credentials};
pub(crate) use fields::Id;
pub use operation::{Effect, Method, Operation};
pub use reply::Reply;
pub use table::{INSTRUCTIONS, OPERATIONS, find};
