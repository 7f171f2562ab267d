//! A class at a glance: a line for each student, and the priorities that they share.

use std::{cmp::Reverse, collections::BTreeMap};

use serde::Serialize;
use utoipa::ToSchema;

use super::{
    change::Verdict,
    figures::Topic,
    peers::Standing,
    priorities::advice,
    report::{Homework, ProgressReport},
};
use crate::coach::{Language, performance::RatingEstimate, report::Results, wording::player_texts::say};

const MAX_WEAKNESSES: usize = 5;

#[derive(Serialize, ToSchema)]
pub struct GroupMember {
    pub id: String,
    pub names: Vec<String>,
    /// The reviewed games that the filters select.
    pub games: usize,
    #[serde(flatten)]
    pub results: Results,
    #[schema(required)]
    pub accuracy: Option<f64>,
    #[schema(required)]
    pub strength: Option<RatingEstimate>,
    pub change: MemberChange,
    pub homework: Homework,
    pub priorities: Vec<MemberPriority>,
}

/// As in the player's own report.
#[derive(Serialize, ToSchema)]
pub struct MemberChange {
    pub verdict: Verdict,
    pub significant: bool,
    pub text: String,
}

#[derive(Serialize, ToSchema)]
pub struct MemberPriority {
    #[serde(flatten)]
    pub topic: Topic,
    pub name: String,
    pub count: usize,
    #[schema(required)]
    pub standing: Option<Standing>,
}

/// A priority of two students or more.
#[derive(Serialize, ToSchema)]
pub struct SharedWeakness {
    #[serde(flatten)]
    pub topic: Topic,
    pub name: String,
    pub text: String,
    pub advice: String,
    /// The ids of the students who have it as a priority.
    pub players: Vec<String>,
    /// Those of them who are worse at it than their peers, by more than noise.
    pub worse_than_peers: Vec<String>,
    /// Their errors together.
    pub count: usize,
}

#[derive(Serialize, ToSchema)]
pub struct GroupReport {
    pub group: String,
    /// By id.
    pub players: Vec<GroupMember>,
    /// Up to five, those that most students share first.
    pub weaknesses: Vec<SharedWeakness>,
}

impl GroupMember {
    pub fn new(id: String, names: Vec<String>, progress: ProgressReport) -> Self {
        let ProgressReport { report, strength, change, homework, priorities, .. } = progress;
        let priorities = priorities.into_iter().map(|it| MemberPriority {
            topic: it.topic,
            name: it.name,
            count: it.errors.count,
            standing: it.standing,
        });
        Self {
            id,
            names,
            games: report.games,
            results: report.results,
            accuracy: report.overall.map(|overall| overall.accuracy),
            strength: strength.map(|strength| strength.overall),
            change: MemberChange {
                verdict: change.verdict,
                significant: change.significant,
                text: change.text,
            },
            homework,
            priorities: priorities.collect(),
        }
    }
}

impl GroupReport {
    pub fn new(group: String, players: Vec<GroupMember>, language: Language) -> Self {
        let mut by_topic: BTreeMap<Topic, Vec<(&String, &MemberPriority)>> = BTreeMap::new();
        for member in &players {
            member.priorities.iter().for_each(|priority| {
                by_topic.entry(priority.topic).or_default().push((&member.id, priority))
            });
        }
        let share = |(topic, members): (Topic, Vec<(&String, &MemberPriority)>)| {
            let (name, advice) = (topic.name(language), advice(topic, language));
            let worse = members.iter().filter(|(_, priority)| priority.standing == Some(Standing::Worse));
            let arguments = [
                ("topic", &*name),
                ("players", &members.len().to_string()),
                ("all", &players.len().to_string()),
            ];
            SharedWeakness {
                text: format!("{} {advice}", say(language, "group-weakness", &arguments)),
                players: members.iter().map(|&(id, _)| id.clone()).collect(),
                worse_than_peers: worse.map(|&(id, _)| id.clone()).collect(),
                count: members.iter().map(|(_, priority)| priority.count).sum(),
                topic,
                name,
                advice,
            }
        };
        let mut weaknesses: Vec<_> =
            by_topic.into_iter().filter(|(_, members)| members.len() > 1).map(share).collect();
        weaknesses.sort_by_key(|it| Reverse((it.players.len() + it.worse_than_peers.len(), it.count)));
        weaknesses.truncate(MAX_WEAKNESSES);
        Self { group, players, weaknesses }
    }
}
