//! Pure advice. It proposes, and never authorises: that is the gate's job.

pub mod alternatives;
pub mod catalogue;
pub mod facts;
pub mod intake;
pub mod lexicon;
pub mod memory;
pub mod search;
