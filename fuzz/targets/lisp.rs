//! Any text as a Lisp submission of two files.
#![no_main]

use referee_engines::hosts::lisp::{Hints, Lisp, Program};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (main, helper) = bytes.split_at(
        bytes
            .iter()
            .position(|&byte| byte == 0)
            .unwrap_or(bytes.len()),
    );
    let program = Program::scan(
        &[("main.lisp", main), ("util.lsp", helper)],
        Hints::default(),
    );
    assert!(program.missing_routines().len() <= 5);
    drop((
        program.obstacle(),
        program.warnings(),
        program.names_without_suffix(),
    ));
    for loading in program.loadings() {
        assert!(loading.order().len() <= 2);
        drop(loading.host_files(Lisp::Sbcl));
    }
});
