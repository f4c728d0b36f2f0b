//! The operation table, and the one way that any door calls into it.

mod alternatives;
mod availability;
mod call;
mod explain;
mod fields;
mod input;
mod intake;
mod mandate;
mod memory;
mod operation;
mod order_view;
mod orders;
mod product_view;
mod products;
mod quotes;
mod reply;
pub mod schema;
mod signed_claims;
mod staff;
mod table;

pub use call::{Agent, Credentials};
pub(crate) use fields::Id;
pub use intake::answering::Forms;
pub use operation::{Effect, Method, Operation};
pub use reply::Reply;
pub use staff::STAFF_OPERATIONS;
pub use table::{INSTRUCTIONS, OPERATIONS, find};
