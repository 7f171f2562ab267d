//! The real binary, driven as its users drive it. The files mirror the routes.

mod access;
mod analyze;
mod board;
mod cache;
mod coaching;
mod command_line;
mod compare;
mod discord;
mod durability;
mod evaluate;
mod features;
mod games;
mod models;
mod openapi;
mod operations;
mod people;
mod players;
mod rank_moves;
mod reviews;
mod shared_data;
mod support;
mod training;
mod uci;
mod upgrades;
