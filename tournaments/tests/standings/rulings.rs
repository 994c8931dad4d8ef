//! Results from a spreadsheet.

use referee_protocols::Outcome::{self, *};
use referee_tournaments::schedule::rulings::{read_sheet, sheet_of};

use crate::class::*;

/// Reads a sheet in which `G1` and `G2` stand for the ids of ada v bob and bob v ada.
fn read_as(
    sheet: &str,
    save: fn(String) -> Vec<u8>,
) -> Result<Vec<(Outcome, String)>, Vec<String>> {
    let class = Class::new(named(&["ada", "bob"]));
    let tournament = class.tournament();
    let sheet = sheet
        .replace("G1", &tournament.games[0].fixture.id)
        .replace("G2", &tournament.games[1].fixture.id);
    let requests = read_sheet(&save(sheet), "", &tournament, &Default::default())?;
    Ok(requests
        .into_iter()
        .map(|request| (request.result, request.why))
        .collect())
}

fn read(sheet: &str) -> Result<Vec<(Outcome, String)>, Vec<String>> {
    read_as(sheet, String::into_bytes)
}

#[test]
fn a_sheet_is_read_however_it_was_saved() {
    let expected = Ok(vec![
        (FirstWins, "café, by hand".to_owned()),
        (Draw, "lab".to_owned()),
    ]);
    let plain = "game,result,why\nG1,1-0,\"café, by hand\"\nG2,1/2-1/2,lab\n";
    let sheets = [
        plain,
        "game,result,why\nG1,1-0,\"cafe\u{301}, by hand\"\nG2,draw,lab\n",
        "\u{feff}Game ID;Result;Reason\r\nG1;first;café, by hand\r\nG2;0,5-0,5;lab",
        "Week 3\t\t\n\t\t\nwhy\twinner\tgame\ncafé, by hand\tAda\tG1\n\n\t\t\nlab\tDRAW\t G2 \n",
        "sep=;\n;id;result;why;;\n;G1;'1-0;\"café,\nby hand\";;\n;G2;\"=\"\"½-½\"\"\";lab;;\n",
        "game,result,why\nG1,1–0,\"café, by hand\"\ngame,result,why\nG2,draw,lab\nG2,draw,lab\nTotal,,\n",
    ];
    sheets
        .iter()
        .for_each(|sheet| assert_eq!(read(sheet), expected, "{sheet}"));
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_as(&format!("\u{feff}{plain}"), utf16), expected);
    assert!(format!("{:?}", read_as(plain, utf16)).contains("UTF-16 with no byte order mark"));
    assert_eq!(
        read_as(plain, |text| text.chars().map(|c| c as u8).collect()),
        expected
    );
}

#[test]
fn a_result_turned_into_a_date_is_named_as_such() {
    for date in [
        "Jan-00",
        "1-Jan",
        "01/01/2000",
        "2000-01-01",
        "36526",
        "01.01.2000",
        "-1",
    ] {
        let mistakes = read(&format!("game,result,why\nG1,{date},lab\n")).unwrap_err();
        assert!(
            mistakes[0].starts_with(&format!("line 2: `{date}` is a date or a number")),
            "{mistakes:?}"
        );
    }
    for other in ["2-0", "won", "team 12"] {
        let mistakes = read(&format!("game,result,why\nG1,{other},lab\n")).unwrap_err();
        assert!(
            mistakes[0].contains("is not a result; write the winner's name (ada or bob)"),
            "{mistakes:?}"
        );
    }
}

#[test]
fn every_mistake_is_listed_with_its_line() {
    let sheet = "game,first,second,result,why\n\nG1,bob,ada,1-0,lab\nnope,,,1-0,lab\nG2,,,1-0,\n\
                 G2,,,1-0,lab\nG2,,,0-1,lab\n,,,1-0,lab\nG1,,,1-0,late, but fair\n";
    let expected = [
        (3, "ada moves first, not bob"),
        (4, "no game of this tournament has the id `nope`"),
        (5, "needs its reason"),
        (7, "line 6 gives this game another result"),
        (8, "no game"),
        (9, "more cells than there are titles"),
    ];
    let mistakes = read(sheet).unwrap_err();
    assert_eq!(mistakes.len(), expected.len(), "{mistakes:?}");
    for (mistake, (line, words)) in mistakes.iter().zip(expected) {
        assert!(
            mistake.starts_with(&format!("line {line}: ")) && mistake.contains(words),
            "{mistake}"
        );
    }
    assert!(read("G1,1-0,lab\n").unwrap_err()[0].contains("no row has the titles"));
    assert!(read("PK\u{3}\u{4}").unwrap_err()[0].contains("save it as CSV"));
}

#[test]
fn our_own_sheet_enters_only_what_was_changed_in_it() {
    let class = Class::after(named(&["=ada", "-bob", "007"]), by_name);
    let tournament = class.tournament();
    let sheet = sheet_of(&tournament.games.iter().collect::<Vec<_>>());
    assert!(sheet.contains(",'-bob,'=ada,first,\n"), "{sheet}");
    let edited = sheet
        .replace("'-bob,'=ada,first,", "'-bob,'=ada,'=ada,")
        .replace(",007,", ",7,");
    let requests = read_sheet(
        edited.as_bytes(),
        "appeal",
        &tournament,
        &Default::default(),
    )
    .unwrap();
    assert_eq!(
        requests
            .iter()
            .map(|request| (request.result, &*request.why))
            .collect::<Vec<_>>(),
        [(SecondWins, "appeal")]
    );
}
