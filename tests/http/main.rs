//! The real binary, driven as its users drive it. The files mirror the routes.

mod access;
mod analyze;
mod board;
mod cache;
mod coaching;
mod command_line;
mod durability;
mod evaluate;
mod features;
mod games;
mod openapi;
mod operations;
mod reviews;
mod shared_data;
mod support;
mod uci;
