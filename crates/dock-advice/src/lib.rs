//! Pure advice. It proposes, and never authorises: that is the gate's job.

pub mod catalogue;
pub mod search;
