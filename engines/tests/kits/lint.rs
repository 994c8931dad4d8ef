//! The kits pass their languages' linters. C and Java have their compilers' warnings as errors, in
//! `play`.

use referee_engines::kits::Language;

use crate::GAMES;
use crate::built::Folder;

fn lint(language: Language, script: &str) {
    GAMES
        .iter()
        .for_each(|game| _ = Folder::with_kit(language, game).shell(script, ""));
    Folder::with(&language.kit_for_any_game()).shell(script, "");
}

#[test]
#[ignore = "needs ruff and mypy"]
fn python() {
    lint(
        Language::Python,
        "ruff check --extend-select E,W,B,I . && ruff format --check . && mypy --strict .",
    );
}

#[test]
#[ignore = "needs eslint, @eslint/js, typescript and @types/node in NODE_PATH"]
fn javascript() {
    let configuration = r#"module.exports = [require("@eslint/js").configs.recommended,
        { languageOptions: { sourceType: "commonjs", globals: { process: false, console: false } } }];"#;
    let script = format!(
        r#"echo '{configuration}' > eslint.config.cjs && eslint *.js &&
        tsc --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2022 --module node16 \
            --typeRoots "$NODE_PATH/@types" --types node main.js"#
    );
    lint(Language::JavaScript, &script);
}

#[test]
#[ignore = "needs clippy"]
fn rust() {
    lint(
        Language::Rust,
        "clippy-driver --edition 2024 --emit metadata -D warnings main.rs",
    );
}

#[test]
#[ignore = "needs sbcl"]
fn lisp() {
    let compile =
        "(sb-ext:exit :code (if (nth-value 1 (compile-file (first (directory \"*.lisp\")))) 1 0))";
    lint(
        Language::Lisp,
        &format!(
            "sed -i '/^#!/d' *.lisp && sbcl --no-userinit --non-interactive --eval '{compile}'"
        ),
    );
}
