//! What is true of food, money and orders, with no clock, store or network: the time is always an argument.

pub mod allergen;
pub mod allowance;
pub mod binding;
pub mod calendar;
pub mod connector;
pub mod gate;
pub mod holdings;
pub mod kitchen;
pub mod mandate;
pub mod money;
pub mod order;
pub mod pack;
pub mod person;
pub mod product;
pub mod purchases;
pub mod quantity;
pub mod quote;
pub mod reading;
pub mod recall;
pub mod request;
pub mod rule;
pub mod stated;
pub mod stock;
pub mod terms;
pub mod text;
pub mod usual;
