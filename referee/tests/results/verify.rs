//! `referee verify`.

use crate::{Folder, assert_says_all};

#[test]
fn an_edited_result_move_or_time_is_named() {
    let edits = [
        (
            "\"result\":\"1-0\"",
            "\"result\":\"0-1\"",
            "recorded as 0-1 (five), but its replies and times give 1-0 (five)",
        ),
        ("(1 6 win)", "(1 5 win)", "give 0-1 (false-claim)"),
        (
            "(1 6 win)\",\"us\":",
            "(1 6 win)\",\"us\":31000",
            "give 0-1 (move-time)",
        ),
    ];
    for (old, new, expected) in edits {
        let folder = Folder::finished();
        let edit = |line: &str| {
            if line.contains("sr5g6fr9nv") {
                line.replace(old, new)
            } else {
                line.to_owned()
            }
        };
        folder.edit(|journal| journal.split_inclusive('\n').map(edit).collect());
        assert_says_all(
            &folder.exits(1, &["verify"]).stdout,
            &["Game sr5g6fr9nv, ada v bob: ", expected, "1 in doubt"],
        );
    }
}
