//! Small players in each language, and a class of submissions made from them.
//!
//! Each player takes the first free square. `SETUP` and `TOP` mark where a test puts its own code.

use crate::class::Class;

const C: &str = r#"#include <stdio.h>
TOP
int main(void) {
    char question[64], taken[64] = {0};
    SETUP
    while (fgets(question, sizeof question, stdin)) {
        int row, column, square = 0;
        if (sscanf(question, "(%d %d)", &row, &column) == 2) taken[8 * row + column - 9] = 1;
        while (square < 63 && taken[square]) square++;
        taken[square] = 1;
        printf("(%d %d nil)\n", square / 8 + 1, square % 8 + 1);
    }
    return 0;
}
"#;

const PYTHON: &str = r#"import sys
TOP
def play():
    free = [f"{row} {column}" for row in range(1, 9) for column in range(1, 9)]
    for question in sys.stdin:
        SETUP
        free = [square for square in free if f"({square})" != question.strip()]
        print(f"({free.pop(0) if free else '1 1'} nil)")
"#;

const JAVA: &str = r#"TOP
class NAME {
    public static void main(String[] arguments) throws Exception {
        SETUP
        var free = new java.util.ArrayList<String>();
        for (int square = 0; square < 64; square++) free.add("(" + (square / 8 + 1) + " " + (square % 8 + 1));
        for (var questions = new java.util.Scanner(System.in); questions.hasNextLine(); ) {
            free.remove(questions.nextLine().replace(")", ""));
            System.out.println(free.remove(0) + " nil)");
        }
    }
}
"#;

const JAVASCRIPT: &str = r#"TOP
let free = [...Array(64).keys()].map((square) => `(${(square >> 3) + 1} ${(square & 7) + 1}`);
process.stdin.on("data", (question) => {
  free = free.filter((square) => `${square})` !== String(question).trim());
  console.log(`${free.shift()} nil)`);
});
"#;

pub(super) const RUST_PLAY: &str = r#"pub fn play() {
    let mut free: Vec<String> = (0..64).map(|square| format!("({} {}", square / 8 + 1, square % 8 + 1)).collect();
    for question in std::io::stdin().lines().map(Result::unwrap) {
        free.retain(|square| format!("{square})") != question);
        println!("{} nil)", free.remove(0));
    }
}
"#;

fn fill(template: &str, top: &str, setup: &str) -> String {
    template.replace("TOP", top).replace("SETUP", setup)
}

pub(super) fn c(top: &str, setup: &str) -> String {
    fill(C, top, setup)
}

/// A module that defines `play`, and runs `each_move` after it has read each question.
pub(super) fn python_module(top: &str, each_move: &str) -> String {
    fill(PYTHON, top, each_move)
}

pub(super) fn python(top: &str, each_move: &str) -> String {
    python_module(top, each_move) + "play()\n"
}

pub(super) fn java(name: &str, top: &str, setup: &str) -> String {
    fill(&JAVA.replace("NAME", name), top, setup)
}

pub(super) fn javascript(top: &str) -> String {
    fill(JAVASCRIPT, top, "")
}

pub(super) fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

/// A class in which each submission meets only `random`.
pub(super) fn gauntlet(settings: &str) -> Class {
    let class = Class::new(&format!("{settings}\n[[stage]]\nformat = 'gauntlet'"));
    class.engine("random", "builtin = 'random'\nbaseline = true");
    class
}

/// Adds an engine whose folder holds these files.
pub(super) fn submit(class: &Class, name: &str, files: &[(&str, &str)]) {
    for (path, text) in files {
        class.write(&format!("class/{name}/{path}"), text);
    }
    class.engine(name, &format!("path = '{name}'"));
}

/// Runs the class, in which every game must end on the board. Gives what `run` said.
#[track_caller]
pub(super) fn assert_all_play(class: &Class) -> String {
    let said = class.run().stderr;
    let games = class.games();
    let unfinished = games
        .iter()
        .filter(|game| game["reason"] != "five" && game["reason"] != "board-full");
    let explanations: Vec<&str> = unfinished
        .filter_map(|game| game["explanation"].as_str())
        .collect();
    assert!(
        !games.is_empty() && explanations.is_empty(),
        "{}\n{said}",
        explanations.join("\n")
    );
    said
}

/// A busy machine adds a warning of its own.
pub(super) fn warnings_on_programs(said: &str) -> impl Iterator<Item = &str> {
    said.lines()
        .filter(|line| line.starts_with("warning") && !line.contains("starved"))
}
