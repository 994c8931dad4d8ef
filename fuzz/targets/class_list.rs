//! Any bytes as a class list.

#![no_main]

use std::collections::HashSet;

use referee_tournaments::grades::read_class_list;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut ids = HashSet::new();
    for student in read_class_list(bytes).unwrap_or_default() {
        assert!(!student.name.is_empty());
        assert!(student.ids.into_iter().all(|id| ids.insert(id)));
    }
});
