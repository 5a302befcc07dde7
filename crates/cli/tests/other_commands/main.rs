//! `check`, `estimate`, `generate`, `grade` and `show`, on the real program.

mod generate;
mod grade;
mod inspect;
mod reference;
mod sets;
mod show;
#[path = "../support/mod.rs"]
mod support;
