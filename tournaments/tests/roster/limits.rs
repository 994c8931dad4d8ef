use crate::{Class, assert_mistake};

fn engines(count: usize) -> String {
    (0..count)
        .map(|number| format!("[[engine]]\nname = 'e{number}'\nbuiltin = 'random'\n"))
        .collect()
}

#[test]
fn large_classes_load() {
    assert_eq!(Class::new().load(engines(200)).engines.len(), 200);
    assert_eq!(
        Class::new()
            .load(format!("[[stage]]\nformat = 'swiss'\n{}", engines(1000)))
            .engines
            .len(),
        1000
    );
}

#[test]
fn each_limit_is_stated_when_it_is_passed() {
    for (text, words) in [
        (engines(1001), "at most 1000 engines"),
        (engines(1000), "999000 games, and the limit is 500000"),
        ("#".repeat(3 << 20), "larger than 2 MiB"),
        (
            format!("name = {}", "[".repeat(100_000)),
            "more than 80 deep",
        ),
        (
            format!("{}a = 1", "a.".repeat(100_000)),
            "more than 80 deep",
        ),
    ] {
        let errors = Class::new().try_load(text).unwrap_err();
        assert!(errors.contains(words) && errors.len() < 1000, "{errors}");
    }
    assert_mistake(&"[[stage]]\n".repeat(21), 21, "at most 20 stages");
    assert_mistake("[[stage]]\ngames = 4000000000", 2, "from 2 to 100000");
}

#[test]
fn a_flood_of_mistakes_gives_a_short_message() {
    let unknown_keys: String = (0..5000)
        .map(|number| format!("key{number} = 1\n"))
        .collect();
    for text in [
        unknown_keys,
        "what?\n".repeat(5000),
        format!("game = '{}'", "x".repeat(1 << 20)),
    ] {
        assert!(Class::new().try_load(text).unwrap_err().len() < 100_000);
    }
}
