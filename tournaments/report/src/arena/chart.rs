//! Where the marks go in the chart of a student's rating, upload by upload.

use super::{LadderRow, Rating, UploadLine};

const LEFT: f64 = 50.0;
const RIGHT: f64 = 434.0;
const TOP: f64 = 12.0;
const BOTTOM: f64 = 196.0;
/// In Elo points: the least that the axis covers, and how far from the student's ratings a baseline
/// is still drawn.
const MIN_SPAN: i32 = 200;
const BASELINE_REACH: i32 = 300;
const MAX_TICKS: i32 = 6;
const MAX_LABELS: usize = 6;
const LINE_HEIGHT: f64 = 14.0;

pub(super) struct Chart<'a> {
    /// Each rating and its height.
    pub(super) ticks: Vec<(i32, f64)>,
    /// A name is left out where it would cover the one above.
    pub(super) baselines: Vec<(Option<&'a str>, f64)>,
    /// The oldest first.
    pub(super) points: Vec<Point<'a>>,
}

pub(super) struct Point<'a> {
    pub(super) upload: &'a UploadLine,
    pub(super) rating: Rating,
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) top: f64,
    pub(super) bottom: f64,
    pub(super) has_label: bool,
}

impl<'a> Chart<'a> {
    /// `uploads` are the newest first, and `baselines` the best first. None if no upload is rated.
    pub(super) fn new(
        uploads: &'a [UploadLine],
        baselines: impl Iterator<Item = &'a LadderRow>,
    ) -> Option<Chart<'a>> {
        let rated: Vec<(&UploadLine, Rating)> = (uploads.iter().rev())
            .filter_map(|upload| Some((upload, upload.rating?)))
            .collect();
        let low = rated.iter().map(|(_, rating)| rating.low()).min()?;
        let high = rated.iter().map(|(_, rating)| rating.high()).max()?;
        let reach = low - BASELINE_REACH..=high + BASELINE_REACH;
        let baselines: Vec<&LadderRow> = baselines
            .filter(|row| reach.contains(&row.rating.elo))
            .collect();
        let elos = || baselines.iter().map(|row| row.rating.elo);
        let (low, high) = (elos().fold(low, i32::min), elos().fold(high, i32::max));
        let padding = ((MIN_SPAN - (high - low)) / 2).max((high - low) / 12);
        let (low, high) = (low - padding, high + padding);
        let y = |elo: i32| {
            (TOP + f64::from(high - elo) / f64::from(high - low) * (BOTTOM - TOP)).round()
        };

        let width = (RIGHT - LEFT) / rated.len() as f64;
        let (last, every) = (rated.len() - 1, rated.len().div_ceil(MAX_LABELS));
        let point = |(index, (upload, rating)): (usize, (&'a UploadLine, Rating))| Point {
            upload,
            rating,
            x: (LEFT + (index as f64 + 0.5) * width).round(),
            y: y(rating.elo),
            top: y(rating.high()),
            bottom: y(rating.low()),
            has_label: (last - index).is_multiple_of(every),
        };
        let mut last_name = f64::MIN;
        let line = |row: &'a LadderRow| {
            let height = y(row.rating.elo);
            let has_room = height - last_name >= LINE_HEIGHT;
            last_name = if has_room { height } else { last_name };
            (has_room.then_some(&*row.name), height)
        };
        Some(Chart {
            ticks: ticks(low, high).map(|elo| (elo, y(elo))).collect(),
            baselines: baselines.into_iter().map(line).collect(),
            points: rated.into_iter().enumerate().map(point).collect(),
        })
    }
}

/// Round numbers from `low` to `high`.
fn ticks(low: i32, high: i32) -> impl Iterator<Item = i32> {
    let mut steps = (1..8).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i32.pow(power)));
    let step = steps.find(|step| (high - low) / step < MAX_TICKS);
    let step = step.unwrap_or(i32::MAX);
    let first = -(-low).div_euclid(step) * step;
    (first..=high).step_by(step as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_inside_the_axis() {
        let ticks = |low, high| ticks(low, high).collect::<Vec<_>>();
        assert_eq!(ticks(-130, 130), [-100, -50, 0, 50, 100]);
        assert_eq!(ticks(310, 1290), [400, 600, 800, 1000, 1200]);
        assert_eq!(ticks(-2400, -500), [-2000, -1500, -1000, -500]);
    }
}
