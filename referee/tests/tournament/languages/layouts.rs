//! Projects laid out as students lay them out. Each plays whole games with no key but `path`.

use std::os::unix::fs::symlink;

use super::submissions::*;

const NEEDS_SIZE: &str = "char size_is_given[SIZE];";

#[test]
#[ignore = "needs cc, c++, make"]
fn a_makefile_or_a_script_builds_as_on_the_students_machine() {
    let class = gauntlet("");
    let main = c(NEEDS_SIZE, "");
    let rule = "engine: main.c\n\tcc -DSIZE=8 -o engine main.c\n";
    submit(
        &class,
        "defines",
        &[("main.c", &main), ("Makefile", &rule.replace('\n', "\r\n"))],
    );
    submit(
        &class,
        "nested",
        &[
            ("src/main.c", &main),
            ("src/makefile", rule),
            ("test/drive.pl", "#!/usr/bin/perl\n"),
        ],
    );
    submit(
        &class,
        "helpful",
        &[
            ("main.c", &main),
            (
                "Makefile",
                &format!("help:\n\t@echo make all\nall: engine\n{rule}"),
            ),
        ],
    );
    submit(
        &class,
        "failing-tests",
        &[
            ("main.c", &main),
            (
                "Makefile",
                &format!("all: tests engine\ntests:\n\tfalse\n{rule}"),
            ),
        ],
    );
    let strict = "engine:\n\tclang -Wall -Werror -DSIZE=8 -o engine main.c\n";
    submit(
        &class,
        "strict",
        &[
            ("main.c", &c(NEEDS_SIZE, "int unused;")),
            ("Makefile", strict),
        ],
    );

    submit(
        &class,
        "stale",
        &[
            ("main.c", &main),
            ("Makefile", "CFLAGS = -DSIZE=8\nmain: main.o\n"),
            ("main.o", "from a Mac"),
        ],
    );
    class.write("class/stale/main", b"\xcf\xfa\xed\xfe");

    let with_argument = c(NEEDS_SIZE, "if (count < 2) return 1;")
        .replace("main(void)", "main(int count, char **words)");
    let run_target = format!("{rule}run: engine\n\t./engine --play\n");
    submit(
        &class,
        "run-target",
        &[("main.c", &with_argument), ("Makefile", &run_target)],
    );
    let scripts = [
        ("compile.sh", "cc -DSIZE=8 -o engine main.c\r\n"),
        ("run.sh", "./engine --play\r\n"),
    ];
    submit(
        &class,
        "scripts",
        &[("main.c", &with_argument), scripts[0], scripts[1]],
    );
    submit(
        &class,
        "broken-makefile",
        &[("main.c", &c("", "")), ("Makefile", "all:\n    spaces")],
    );
    assert_all_play(&class);
}

#[test]
#[ignore = "needs cc, cmake, make"]
fn a_cmake_project_builds_whichever_version_its_ide_asked_for() {
    let class = gauntlet("");
    let lists = "cmake_minimum_required(VERSION 9.30)\nproject(five C)\nadd_library(rules SHARED src/rules.c)\n\
        add_executable(five src/main.c)\ntarget_link_libraries(five rules)\ntarget_compile_definitions(five PRIVATE SIZE=8)\n";
    submit(
        &class,
        "ide",
        &[
            ("CMakeLists.txt", lists),
            (
                "src/main.c",
                &c(&format!("{NEEDS_SIZE} void rules(void);"), "rules();"),
            ),
            ("src/rules.c", "void rules(void) {}"),
            (
                "cmake-build-debug/CMakeCache.txt",
                "CMAKE_HOME_DIRECTORY:INTERNAL=/Users/me/five",
            ),
            ("cmake-build-debug/Makefile", "all:\n\tfalse"),
            (
                "cmake-build-debug/CMakeFiles/CMakeCCompilerId.c",
                "int main(void) { return 1; }",
            ),
        ],
    );
    assert_all_play(&class);
}

#[test]
#[ignore = "needs cc, c++"]
fn c_with_no_build_file_plays_whatever_compiler_it_was_written_for() {
    let class = gauntlet("");
    submit(
        &class,
        "mixed",
        &[
            ("main.cpp", &c("extern \"C\" int roll(void);", "roll();")),
            ("dice.c", "int roll(void) { int new = 4; return new; }"),
        ],
    );
    submit(
        &class,
        "leftovers",
        &[
            (
                "src/main.c",
                &c("#include \"board.h\"", "if (version() != 2) return 1;"),
            ),
            ("headers/Board.h", "int version(void);"),
            ("src/board.c", "int version(void) { return 2; }"),
            ("src/board copy.c", "int version(void) { return 1; }"),
            ("src/scratch.c", "not C at all"),
        ],
    );
    submit(
        &class,
        "two-mains",
        &[
            ("main.c", &c("int size(void);", "size();")),
            (
                "board.c",
                "int size(void) { return 8; }\n#ifdef TEST\nint main(void) { return 0; }\n#endif",
            ),
        ],
    );
    // gcc 10 made the shared variable an error, and gcc 15 the rest.
    submit(
        &class,
        "old-c",
        &[
            (
                "main.c",
                &c(
                    "typedef int bool; int shared; int twice();",
                    "shared = twice(1);",
                ),
            ),
            (
                "twice.c",
                "int shared; twice(number) int number; { return 2 * number; }",
            ),
        ],
    );
    submit(
        &class,
        "new-c",
        &[("main.c", &c("bool is_new = true;", ""))],
    );
    submit(
        &class,
        "old-cpp",
        &[(
            "main.cpp",
            &c("int concept, requires; int most = INT_MAX;", ""),
        )],
    );
    submit(
        &class,
        "no-return",
        &[(
            "main.cpp",
            &c("int greet() { fputs(\"hello\\n\", stderr); }", "greet();"),
        )],
    );
    submit(&class, "wide", &[]);
    class.write(
        "class/wide/main.cpp",
        utf16(&c("#include \"size.h\"", "char board[SIZE];")),
    );
    class.write("class/wide/size.h", utf16("#define SIZE 8\r\n"));
    assert_all_play(&class);
}

#[test]
#[ignore = "needs cc, java, node"]
fn the_stack_may_use_the_memory_limit() {
    let class = gauntlet("");
    let deep = "int deep(int depth) { volatile char frame[1000]; frame[0] = 1; return depth ? deep(depth - 1) + frame[0] : 0; }";
    submit(&class, "c", &[("main.c", &c(deep, "deep(50000);"))]);
    let deep =
        "class Deep { static int go(int depth) { return depth == 0 ? 0 : go(depth - 1) + 1; } }";
    submit(
        &class,
        "java",
        &[("Main.java", &java("Main", deep, "Deep.go(300000);"))],
    );
    submit(
        &class,
        "node",
        &[(
            "main.js",
            &javascript("const go = (depth) => depth && go(depth - 1) + 1; go(200000);"),
        )],
    );
    assert_all_play(&class);
}

#[test]
#[ignore = "needs java"]
fn java_plays_with_packages_resources_jars_and_leftover_files() {
    let class = gauntlet("");
    let library = class.write(
        "library/org/dice/Dice.java",
        "package org.dice; public class Dice {}",
    );
    assert!(
        class
            .command("javac")
            .arg(library)
            .status()
            .unwrap()
            .success()
    );
    std::fs::create_dir_all(class.path("class/maven/lib")).unwrap();
    let jar = [
        "cf",
        "maven/lib/dice.jar",
        "-C",
        "../library",
        "org/dice/Dice.class",
    ];
    assert!(class.command("jar").args(jar).status().unwrap().success());

    let setup = r#"new Dice(); Play.class.getResource("/book.txt").getPath(); Play.class.getResource("near.txt").getPath();"#;
    submit(
        &class,
        "maven",
        &[
            (
                "src/main/java/ai/Start.java",
                &java(
                    "Play",
                    "package ai;\nimport org.dice.Dice;\n/*\nThis class chooses.\n*/",
                    setup,
                ),
            ),
            ("src/main/java/ai/near.txt", ""),
            (
                "src/main/java/module-info.java",
                "module ai { requires dice; }",
            ),
            ("src/main/resources/book.txt", ""),
            (
                "src/test/java/ai/PlayTest.java",
                "package ai; import org.junit.Test; class PlayTest {}",
            ),
        ],
    );
    submit(
        &class,
        "leftovers",
        &[
            (
                "Main.java",
                &format!(
                    "\u{feff}{}",
                    java("Main", "", "int z\u{fc}ge = Board.NEW + Help.SIZE;")
                ),
            ),
            ("Board.java", "class Board { static int NEW; }"),
            ("backup/Board.java", "class Board { static int OLD; }"),
            ("Scratch.java", "class Scratch { int unfinished = }"),
        ],
    );
    class.write(
        "class/leftovers/Help.java",
        b"// Gr\xf6\xdfe\nclass Help { static int SIZE; }",
    );
    submit(
        &class,
        "misnamed",
        &[(
            "my-bot.java",
            &java("Bot", "", "").replace("class Bot", "public class Bot"),
        )],
    );
    submit(
        &class,
        "two-mains",
        &[
            (
                "Main.java",
                "class Main { public static void main(String[] a) { new java.awt.Frame(); } }",
            ),
            ("Brain.java", &java("Brain", "", "")),
        ],
    );
    assert_all_play(&class);
}

#[test]
#[ignore = "needs python3, node"]
fn python_and_javascript_play_as_files_or_as_packages() {
    let class = gauntlet("");
    let player = python_module("", "");
    let main = "from .player import play\nplay()";
    submit(
        &class,
        "package",
        &[
            ("bot/__init__.py", ""),
            ("bot/__main__.py", main),
            ("bot/player.py", &player),
        ],
    );
    submit(
        &class,
        "bare-package",
        &[
            ("__main__.py", "from bot.player import play\nplay()"),
            ("player.py", &player),
        ],
    );
    submit(
        &class,
        "absolute",
        &[
            ("src/bot/cli.py", "from bot.player import play\nplay()"),
            ("src/bot/player.py", &player),
        ],
    );
    submit(
        &class,
        "console",
        &[
            (
                "pyproject.toml",
                "[project.scripts]\nfive = 'bot.player:play'",
            ),
            ("src/bot/player.py", &player),
        ],
    );
    let quiet_without_book = "import os\nhas_book = os.path.exists('book.txt')";
    submit(
        &class,
        "data",
        &[
            (
                "code/five.py",
                &python(quiet_without_book, "assert has_book or len(free) > 57"),
            ),
            ("code/book.txt", ""),
            ("README.md", ""),
        ],
    );
    submit(
        &class,
        "environment",
        &[
            (
                "five.py",
                &python("import os\nassert not os.path.exists('tools')", ""),
            ),
            ("tools/pyvenv.cfg", "home = /usr/bin"),
            ("tools/bin/main.py", &python("", "assert len(free) > 57")),
        ],
    );
    symlink(
        "/Users/me/python",
        class.path("class/environment/tools/bin/python"),
    )
    .unwrap();
    submit(
        &class,
        "own-packages",
        &[
            ("five.py", &python("import only_here", "")),
            ("env/pyvenv.cfg", "home = /usr/bin"),
            ("env/lib/python3.9/site-packages/only_here.py", ""),
        ],
    );
    submit(
        &class,
        "fish",
        &[
            ("run.sh", "#!/opt/bin/fish\npython3 five.py"),
            ("five.py", &python("", "")),
        ],
    );
    submit(
        &class,
        "module",
        &[
            ("five.js", &javascript("import 'node:fs';")),
            ("node_modules/tool/index.js", ""),
        ],
    );
    let said = assert_all_play(&class);
    let warned: Vec<&str> = warnings_on_programs(&said).collect();
    assert!(
        matches!(warned[..], [only] if only.contains("fish is run from `five.py`")),
        "{said}"
    );
}

#[test]
#[ignore = "needs cargo"]
fn a_cargo_project_plays_if_its_crates_need_no_network() {
    let class = gauntlet("");
    let package =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    let manifest = package("five")
        + "[dependencies]\nrules = { path = 'rules' }\n[dev-dependencies]\ncriterion = '0.5'\n";
    submit(
        &class,
        "crates",
        &[
            ("Cargo.toml", &manifest),
            ("src/main.rs", "fn main() { five::play() }"),
            ("src/lib.rs", "pub use rules::play;"),
            ("src/bin/bench.rs", "fn main() {}"),
            ("rules/Cargo.toml", &package("rules")),
            ("rules/src/lib.rs", RUST_PLAY),
        ],
    );
    submit(
        &class,
        "unused-crate",
        &[
            (
                "Cargo.toml",
                &(package("five") + "[dependencies]\nrand = '0.8'"),
            ),
            (
                "src/main.rs",
                &format!("{RUST_PLAY} fn main() {{ play() }}"),
            ),
        ],
    );
    assert_all_play(&class);
}
