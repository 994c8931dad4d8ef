//! How much of a grade is luck, in simulated classes. It prints the tables of `docs/grades.md`.
//!
//! `cargo run --release -p referee-tournaments --example luck`

mod playing;
mod simulation;

use referee_tournaments::roster::{Format, GradeBy, Stage, suggested_stage};
use simulation::{Programs, Trial};

/// Students, classes, and reruns of each class.
const SIZES: [(usize, u64, i64); 3] = [(24, 30, 8), (60, 15, 6), (300, 4, 4)];

fn main() {
    let usual = Programs::default();
    let deterministic = Programs {
        are_deterministic: true,
        ..usual
    };
    let kinds = [
        ("With chance", usual),
        (
            "With chance, no draws",
            Programs {
                never_draw: true,
                ..usual
            },
        ),
        (
            "Not transitive",
            Programs {
                have_styles: true,
                ..usual
            },
        ),
        ("Deterministic", deterministic),
        (
            "Deterministic, not transitive",
            Programs {
                have_styles: true,
                ..deterministic
            },
        ),
    ];
    print_header("Programs");
    for (title, programs) in kinds {
        for size in SIZES {
            print_row(
                title,
                size,
                programs,
                vec![suggested_stage(size.0, &Default::default())],
                GradeBy::ExpectedShare,
            );
        }
    }

    let stage = |format| Stage {
        format,
        ..Stage::default()
    };
    let two_rounds = vec![stage(Format::Groups { size: 4 }), stage(Format::Divisions)];
    let swiss = vec![stage(Format::Swiss { rounds: None })];
    let few = vec![Stage {
        opponents: Some(3),
        ..Stage::default()
    }];
    let formats = [
        (
            "3 opponents, by expected share",
            &few,
            GradeBy::ExpectedShare,
        ),
        ("Groups and divisions, by rank", &two_rounds, GradeBy::Rank),
        (
            "Groups and divisions, by expected share",
            &two_rounds,
            GradeBy::ExpectedShare,
        ),
        ("Swiss, by rank", &swiss, GradeBy::Rank),
        ("Swiss, by expected share", &swiss, GradeBy::ExpectedShare),
    ];
    print_header("Format");
    for (title, stages, by) in formats {
        for &size in &SIZES[..2] {
            print_row(title, size, usual, stages.clone(), by);
        }
    }
}

fn print_header(title: &str) {
    println!(
        "\n| {title} | Students | Games | Luck | `grades` says | `--dry-run` says | Intervals that hold |"
    );
    println!("| --- | --: | --: | --: | --: | --: | --: |");
}

fn print_row(
    title: &str,
    size: (usize, u64, i64),
    programs: Programs,
    stages: Vec<Stage>,
    by: GradeBy,
) {
    let (students, classes, reruns) = size;
    let figures = Trial {
        students,
        programs,
        stages,
        by,
        classes,
        reruns,
    }
    .run();
    let coverage = figures
        .coverage
        .map(|share| format!("{:.1}%", share * 100.0));
    println!(
        "| {title} | {students} | {} | {:.2} | {:.2} | {:.2} | {} |",
        figures.games,
        figures.luck,
        figures.reported,
        figures.forecast,
        coverage.unwrap_or_default()
    );
}
