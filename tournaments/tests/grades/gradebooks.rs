use crate::small_class;

#[test]
fn plain_csv_has_a_row_for_each_member() {
    let expected = r#"name,id,grade,out_of,explanation
ada,71,15,15,"Took 100% of the points (4 won, 0 drawn, 0 lost), which earns 15 of 15."
bob,72,7.5,15,"Took 50% of the points (2 won, 0 drawn, 2 lost), which earns 7.5 of 15."
bob,75,7.5,15,"Took 50% of the points (2 won, 0 drawn, 2 lost), which earns 7.5 of 15."
cy,73,0,15,"Took 0% of the points (0 won, 0 drawn, 4 lost), which earns 0 of 15."
dee,74,,15,Excused.
"#;
    assert_eq!(small_class().to_csv("grade"), expected);
}

#[test]
fn canvas_gets_its_positional_header() {
    let upload = small_class().to_canvas("Project 3, part 1").unwrap();
    let rows = "Points Possible,,,15\nada,71,,15\nbob,72,,7.5\nbob,75,,7.5\ncy,73,,0\n";
    assert_eq!(
        upload.text,
        format!("Student,ID,Section,\"Project 3, part 1\"\n{rows}")
    );
    assert!(upload.warnings.is_empty());
}

#[test]
fn a_column_that_canvas_would_drop_is_refused() {
    assert!(
        small_class()
            .to_canvas("Tournament Final Score")
            .unwrap_err()
            .contains("--column")
    );
    assert!(small_class().to_canvas("Final tournament").is_ok());
}

#[test]
fn rows_that_canvas_cannot_match_are_named() {
    let mut grades = small_class();
    grades.students[0].ids.clear();
    grades.students[2].ids = vec!["anon_x7".into()];
    assert!(grades.to_canvas("T").unwrap().warnings[0].contains("2 rows (ada, cy)"));
}

#[test]
fn one_id_cannot_get_two_grades() {
    let mut grades = small_class();
    grades.students[3].ids = vec!["71".into()];
    assert_eq!(
        grades.to_canvas("T").unwrap().text.matches(",71,").count(),
        1
    );
    grades.students[2].ids = vec!["71".into()];
    assert!(
        grades
            .to_canvas("T")
            .unwrap_err()
            .starts_with("ada and cy both have the id 71")
    );
}

#[test]
fn a_name_is_never_a_formula() {
    let mut grades = small_class();
    (grades.students[0].name, grades.students[0].ids) = ("=1+1".into(), vec!["@x".into()]);
    for text in [grades.to_csv("grade"), grades.to_canvas("T").unwrap().text] {
        assert!(text.contains("\n'=1+1,'@x,"), "{text}");
    }
}

#[test]
fn a_missing_student_gets_zero_and_moves_no_classmate() {
    let mut class = crate::roster(&["ada", "bob", "cy", "dee"]);
    class.grading.floor = Some(5.0);
    class.engines[2].missing = true;
    (class.engines[3].missing, class.engines[3].excused) = (true, true);
    let grades = crate::grade(class, crate::strongest_first(&["ada", "bob"])).unwrap();
    let csv = grades.to_csv("grade");
    assert!(csv.contains("(2 won, 0 drawn, 0 lost)"), "{csv}");
    assert!(
        csv.contains("\ncy,73,0,15,\"No program was handed in, which earns 0 of 15."),
        "{csv}"
    );
    assert!(csv.contains("\ndee,74,,15,Excused."), "{csv}");
}
