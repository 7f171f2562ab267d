//! The Discord bot, against a stand-in for Discord.
