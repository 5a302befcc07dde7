//! The searches that remember every board that they meet. Each ends with
//! [`Stop::Memory`](crate::Stop::Memory) rather than pass the memory limit.

mod astar;
mod bae;
mod breadth_first;
mod budget;
mod depth_first;
mod expansion;
mod graph;
mod open_list;
mod store;

pub use astar::astar;
pub use bae::{bae, check_for_bae};
pub use breadth_first::bfs;
pub use depth_first::dfs;
