//! The readers alone. Instrumenting the whole service would take far longer than fuzzing them.

#![cfg(not(test))]

#[path = "../../../src/chess/mod.rs"]
#[allow(dead_code, reason = "only the readers are used here")]
pub mod chess;
