pub use crate::lab::evolve::{Options, tune as run};
