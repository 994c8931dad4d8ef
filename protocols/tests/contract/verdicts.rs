//! Every scripted game, on the pure judge with a pretended clock.

use std::collections::VecDeque;
use std::time::Duration;

use referee_protocols::{Answer, BySide, Clocks, Exit, Fault, Judge, Reply, Rules, StartFailure};
use serde_json::{Value, json};

use crate::cases::{self, Steps};

struct Actor {
    start: Option<Steps>,
    script: std::vec::IntoIter<Steps>,
    replies: VecDeque<Reply>,
    exit: Option<Exit>,
}

impl Actor {
    fn answer(&mut self, limit: Duration, clocks: &Clocks) -> (Answer, Duration) {
        let seconds = |steps: &Steps| Duration::from_secs_f64(steps.wait.unwrap_or(0.0));
        let failure = self.start.take().and_then(|start| match start.exit {
            Some(code) => Some(StartFailure::Ended {
                exit: Exit::Code(code),
                last_words: None,
            }),
            None => {
                (seconds(&start) > clocks.startup_limit()).then_some(StartFailure::ReadNothing {
                    startup_ms: clocks.startup_ms,
                })
            }
        });
        if let Some(failure) = failure {
            return (Fault::never_started(failure).into(), Duration::ZERO);
        }
        let steps = self.script.next().unwrap_or_default();
        self.replies.extend(
            steps
                .say
                .iter()
                .flat_map(|text| text.lines())
                .filter_map(|line| Reply::parse(line.as_bytes())),
        );
        self.exit = self.exit.or(steps.exit.map(Exit::Code));
        match (self.replies.pop_front(), self.exit) {
            (Some(reply), _) => (reply.into(), seconds(&steps)),
            (None, Some(exit)) => (
                Fault::Ended {
                    exit,
                    near_miss: None,
                    last_words: None,
                }
                .into(),
                seconds(&steps),
            ),
            (None, None) => (Fault::TimedOut { near_miss: None }.into(), limit),
        }
    }
}

fn settings(roster: &Value) -> (Rules, Clocks) {
    let mut rules = Rules::named(roster["game"].as_str().unwrap_or("five-in-a-row")).unwrap();
    rules
        .set_board(roster["board"].as_i64().unwrap_or(8))
        .unwrap();
    for (key, value) in roster["rules"].as_object().into_iter().flatten() {
        rules
            .set_option(key, value.to_string().trim_matches('"'))
            .unwrap();
    }
    let limit = |key: &str, default: u32| match roster["limits"][key].as_str() {
        Some(text) => text.replace("ms", "").replace('s', "000").parse().unwrap(),
        None => default,
    };
    (
        rules,
        Clocks {
            move_ms: Some(limit("move", 30_000)),
            average_ms: Some(limit("average", 20_000)),
            total_ms: None,
            increment_ms: None,
            startup_ms: limit("startup", 30_000),
        },
    )
}

#[test]
fn every_case_gets_its_verdict() {
    for case in cases::all() {
        let (rules, clocks) = settings(&case.roster);
        let [first, second] = case.scripts().map(|(start, script)| Actor {
            start: Some(start),
            script: script.into_iter(),
            replies: VecDeque::new(),
            exit: None,
        });
        let mut actors = BySide::new(first, second);
        let mut judge = Judge::new(rules.start().unwrap(), clocks);
        while let Some(prompt) = judge.prompt() {
            let (answer, time) = actors[prompt.side].answer(prompt.limit, &clocks);
            judge.hear(&answer, time).unwrap();
        }
        let verdict = judge.verdict().unwrap();
        let remarks: Vec<Value> = verdict
            .remarks
            .iter()
            .map(|remark| json!({"engine": remark.side, "kind": remark.kind}))
            .collect();
        let explanation = verdict.explain(&rules, &clocks, BySide::new("first", "second"));
        case.assert_met_by(&json!({"result": verdict.result, "reason": verdict.reason, "remarks": remarks, "explanation": explanation}));
    }
}
