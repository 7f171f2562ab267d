//! The games that are played on Discord.
