//! What `match` prints: every game, each engine's totals, and the score.

use std::time::Duration;

use referee_text::document::{Table, wrap};
use referee_text::units::{exact_time, size};
use referee_text::words::{count, counts};
use referee_tournaments::analysis::{Analyses, habits};
use referee_tournaments::formats::Tally;
use referee_tournaments::roster::Stage;
use referee_tournaments::schedule::{GameView, Names, Tournament};
use referee_tournaments::standings::match_score::{Score, elo};
use referee_tournaments::standings::sprt::{Bounds, SequentialTest, Stop, Verdict, llr_limit};
use referee_tournaments::standings::{Conduct, Entry, Standings};
use serde::Serialize;

pub(crate) struct Summary<'a> {
    /// In the order of the command line.
    engines: [Entry; 2],
    games: Vec<&'a GameView<'a>>,
    distinct: usize,
    is_complete: bool,
    /// The first engine's.
    score: Score,
    test: Option<&'a SequentialTest>,
    stage: &'a Stage,
    has_symmetries: bool,
}

#[derive(Serialize)]
struct EngineJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    total: &'a Tally,
    #[serde(flatten)]
    conduct: &'a Conduct,
}

impl<'a> Summary<'a> {
    /// Nothing, until a game has been played.
    pub(crate) fn of(
        tournament: &'a Tournament<'a>,
        names: &[String; 2],
        test: Option<&'a SequentialTest>,
    ) -> Option<Summary<'a>> {
        let Standings {
            entries,
            progress,
            complete,
            ..
        } = Standings::of(tournament);
        let entry = |name: &str| {
            entries
                .iter()
                .find(|entry| entry.name == name && entry.total.games > 0)
                .cloned()
        };
        let engines = [entry(&names[0])?, entry(&names[1])?];
        let Tally {
            wins,
            draws,
            losses,
            ..
        } = engines[0].total;
        Some(Summary {
            score: Score::new([wins, draws, losses], progress.distinct),
            engines,
            games: tournament.counted().collect(),
            distinct: progress.distinct,
            has_symmetries: tournament.roster.settings.rules.has_symmetries(),
            is_complete: complete,
            test,
            stage: &tournament.roster.stages[0],
        })
    }

    pub(crate) fn has_faults(&self) -> bool {
        self.engines
            .iter()
            .any(|engine| !engine.conduct.faults.is_empty())
    }

    pub(crate) fn to_json(&self, analyses: Option<&Analyses>) -> String {
        let games = self.games.iter().map(|game| {
            let analysis = analyses.and_then(|analyses| analyses.of(game));
            game.summary(&Names::Real).with_analysis(analysis)
        });
        let engines = self.engines.each_ref();
        let mut json = serde_json::json!({
            "complete": self.is_complete,
            "score": self.score,
            "distinct": self.distinct,
            "engines": engines.map(|Entry { name, total, conduct, .. }| EngineJson { name, total, conduct }),
            "games": games.collect::<Vec<_>>(),
        });
        if let Some(test) = self.test {
            json["sprt"] = serde_json::json!(test);
        }
        if let Some(analyses) = analyses {
            let (games, name) = (self.games.iter().copied(), &engines[0].name);
            json["habits"] = serde_json::json!(habits(games, analyses, name, name));
        }
        format!("{json}\n")
    }

    pub(crate) fn to_text(&self) -> String {
        format!(
            "{}\n{}\n{}{}",
            self.games_table(),
            self.engines_table(),
            self.describe_score(),
            match self.test {
                Some(test) => self.describe_test(test),
                None => self.describe_variety(),
            }
        )
    }

    fn games_table(&self) -> Table {
        let games = || self.games.iter();
        Table::default()
            .right("#", games().map(|game| game.fixture.number))
            .left("Game", games().map(|game| &game.fixture.id))
            .left("First", games().map(|game| &game.fixture.names.first))
            .left("Second", games().map(|game| &game.fixture.names.second))
            .left("Result", games().filter_map(|game| game.result()))
            .left("Reason", games().filter_map(|game| game.reason()))
            .left(
                "How",
                games().filter_map(|game| game.explanation(&Names::Real)),
            )
    }

    fn engines_table(&self) -> Table {
        let engines = || self.engines.iter();
        let time = |ms: f64| exact_time(Duration::from_secs_f64((ms * 10.0).round() / 1e4));
        let memory = |bytes| {
            if bytes > 0 {
                size(bytes)
            } else {
                String::new()
            }
        };
        Table::default()
            .left("Engine", engines().map(|engine| &engine.name))
            .right("Points", engines().map(|engine| engine.total.points))
            .right("Won", engines().map(|engine| engine.total.wins))
            .right("Drawn", engines().map(|engine| engine.total.draws))
            .right("Lost", engines().map(|engine| engine.total.losses))
            .right(
                "Mean move",
                engines().map(|engine| time(engine.conduct.moves.mean_ms)),
            )
            .right(
                "Longest",
                engines().map(|engine| time(engine.conduct.moves.longest_ms)),
            )
            .right(
                "Memory",
                engines().map(|engine| memory(engine.conduct.peak_memory)),
            )
            .left(
                "Faults",
                engines().map(|engine| counts(&engine.conduct.faults)),
            )
            .left(
                "Remarks",
                engines().map(|engine| counts(&engine.conduct.remarks)),
            )
    }

    fn describe_score(&self) -> String {
        let [engine, opponent] = &self.engines;
        let Score { share, low, high } = self.score;
        let percent = |share: f64| format!("{:.1}%", share * 100.0);
        let rating = match [share, low, high].map(elo) {
            [Some(elo), Some(low), Some(high)] => {
                format!(" That is {elo:+} Elo ({low:+} to {high:+}).")
            }
            _ => String::new(),
        };
        let score = format!(
            "{} scored {} of {} against {}: {} (95% interval {} to {}).",
            engine.name,
            engine.total.points,
            engine.total.games,
            opponent.name,
            percent(share),
            percent(low),
            percent(high)
        );
        wrap(&(score + &rating), "")
    }

    fn describe_test(&self, test: &SequentialTest) -> String {
        let [engine, opponent] = self.engines.each_ref().map(|engine| &engine.name);
        let Bounds { elo0, elo1 } = test.bounds;
        let lead = format!("{engine}'s lead over {opponent} is");
        let verdict = match (test.verdict, test.stopped_by) {
            (Verdict::H1, _) => {
                format!("H1. {lead} {elo1:+} Elo or more, rather than {elo0:+} or less")
            }
            (Verdict::H0, _) => {
                format!("H0. {lead} {elo0:+} Elo or less, rather than {elo1:+} or more")
            }
            (_, Some(Stop::Repeats)) => "undecided, and stopped because the games repeat".into(),
            (_, Some(_)) => "undecided at the limit; raise --games, or widen the bounds".into(),
            (_, None) => "undecided so far".into(),
        };
        let pairs = count(test.pairs.iter().sum::<u32>(), "pair");
        let mut text = format!(
            "SPRT: {verdict}. The LLR is {:+.2}, of ±{:.2} needed, from {pairs} of games.",
            test.llr,
            llr_limit()
        );
        if test.repeated_pairs > 0 {
            let advice = match (self.stage.symmetries, self.stage.openings) {
                (_, false) if !self.has_symmetries => "--openings can vary the games",
                (false, false) => "--symmetries or --openings can vary the games",
                (true, false) => {
                    "--symmetries gives only a few different games, and --openings many"
                }
                (_, true) => "The game has too few openings to vary every pair",
            };
            let repeated = count(test.repeated_pairs, "pair");
            text += &format!(
                " A repeated game is no new evidence, so that leaves out {repeated}. {advice}."
            );
        }
        wrap(&text, "")
    }

    fn describe_variety(&self) -> String {
        if self.distinct * 10 >= self.games.len() * 9 {
            return String::new();
        }
        let games = count(self.games.len(), "game");
        let advice = match self.has_symmetries {
            true => "--symmetries or --openings can vary them",
            false => "--openings can vary them",
        };
        wrap(
            &format!(
                "The interval rests on the {} distinct among the {games}; {advice}.",
                self.distinct
            ),
            "",
        )
    }
}
