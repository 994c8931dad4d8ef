//! Every key of a roster, stated once for the reader, its suggestions and the JSON Schema.

use Kind::{
    Count, Ids, Integer, Label, Number, OneOf, OrFalse, Quantity, Switch, Table, Tables, Text,
    Texts, Variables,
};

pub(super) struct Key {
    pub(super) name: &'static str,
    pub(super) kind: Kind,
    pub(super) help: &'static str,
}

pub(super) enum Kind {
    Text,
    /// One text or a list of them.
    Texts,
    /// A text or a whole number.
    Label,
    /// One label or a list of them.
    Ids,
    Switch,
    Integer,
    /// A whole number above zero.
    Count,
    Number,
    /// A number, or a text with its unit.
    Quantity,
    OneOf(&'static [&'static str]),
    /// `false` sets a default aside.
    OrFalse(&'static Kind),
    Game,
    /// The games' own options, and [`RULES`].
    Rules,
    Variables,
    Table(&'static [Key]),
    Tables(&'static [Key]),
}

const fn key(name: &'static str, kind: Kind, help: &'static str) -> Key {
    Key { name, kind, help }
}

pub(super) const LISPS: &[&str] = &["sbcl", "ecl", "clisp"];

pub(super) const TOP: &[Key] = &[
    key("name", Text, "The tournament's title."),
    key(
        "game",
        Kind::Game,
        "The game to play: its name, `openspiel:NAME`, or the path of a game file.",
    ),
    key("board", Count, "The number of squares along a side."),
    key("seed", Integer, "Fixes every random choice."),
    key(
        "sandbox",
        OneOf(&["auto", "full", "off"]),
        "How the engines are confined.",
    ),
    key(
        "lisp",
        OneOf(LISPS),
        "The class's Lisp. By default, the first that loads each program.",
    ),
    key("rules", Kind::Rules, "The game's options."),
    key("limits", Table(LIMITS), "What each engine may use."),
    key(
        "defaults",
        Table(DEFAULTS),
        "For every engine with a `path`, unless it says otherwise.",
    ),
    key("scoring", Table(SCORING), "The points for a game."),
    key(
        "grant",
        Table(GRANT),
        "What every engine gets beyond the usual.",
    ),
    key("grading", Table(GRADING), "How results become grades."),
    key("slurm", Table(SLURM), "Settings for `referee run --slurm`."),
    key("arena", Table(ARENA), "Settings for `referee arena`."),
    key(
        "stage",
        Tables(STAGE),
        "The stages, in order. By default, one round robin.",
    ),
    key("engine", Tables(ENGINE), "The programs that play."),
];

pub(super) const RULES: &[Key] = &[key(
    "depth",
    Count,
    "How far the engines are advised to search.",
)];

pub(super) const LIMITS: &[Key] = &[
    key(
        "move",
        Quantity,
        "The longest that one move may take, such as \"30s\". A bare number is seconds.",
    ),
    key(
        "average",
        Quantity,
        "The longest that an engine's moves may take on average in a game.",
    ),
    key(
        "total",
        Quantity,
        "An engine's time for a whole game. With it, `move` and `average` apply only if written.",
    ),
    key(
        "increment",
        Quantity,
        "The time that is added to an engine's `total` after each of its moves.",
    ),
    key(
        "startup",
        Quantity,
        "The time that an engine gets to start.",
    ),
    key(
        "memory",
        Quantity,
        "The memory of an engine and its children, such as \"1GiB\".",
    ),
    key(
        "processes",
        Count,
        "The processes and threads of an engine.",
    ),
    key(
        "disk",
        Quantity,
        "The size of the files that an engine may write, such as \"256MiB\".",
    ),
];

pub(super) const SCORING: &[Key] = &[
    key("win", Number, "The points for a win."),
    key("draw", Number, "The points for a draw."),
    key("loss", Number, "The points for a loss."),
];

pub(super) const GRANT: &[Key] = &[
    key(
        "paths",
        Texts,
        "Files and folders that every engine may read.",
    ),
    key("env", Variables, "Environment variables for every engine."),
];

pub(super) const GRADING: &[Key] = &[
    key("points", Number, "Full marks."),
    key(
        "by",
        OneOf(&["share", "expected-share", "rank", "thresholds"]),
        "What a grade follows from.",
    ),
    key(
        "floor",
        Number,
        "The least that a program which plays legally gets.",
    ),
    key(
        "late_penalty",
        Quantity,
        "The share of its grade that a late engine loses, such as \"10%\".",
    ),
    key(
        "threshold",
        Tables(THRESHOLD),
        "Marks for results against baseline engines.",
    ),
];

pub(super) const THRESHOLD: &[Key] = &[
    key("against", Text, "The name of a baseline engine."),
    key(
        "share",
        Quantity,
        "The share of the points to take from it, such as 0.5 or \"50%\".",
    ),
    key("points", Number, "The grade that this earns."),
];

pub(super) const SLURM: &[Key] = &[
    key("partition", Text, "The partition to submit to."),
    key("account", Text, "The account to charge."),
    key(
        "time",
        Text,
        "The time limit of one task, such as \"2h\" or \"02:00:00\".",
    ),
    key("constraint", Text, "The features that a node must have."),
];

pub(super) const ARENA: &[Key] = &[
    key(
        "deadline",
        Text,
        "When uploads close, with its offset from UTC, such as 2027-03-01T23:59:00-05:00.",
    ),
    key(
        "baselines",
        Texts,
        "What every upload plays first: baseline engines of the roster, or built-in ones.",
    ),
    key(
        "move",
        Quantity,
        "The longest that one move may take in a practice game.",
    ),
    key(
        "average",
        Quantity,
        "The longest that an engine's moves may take on average in a practice game.",
    ),
    key(
        "total",
        Quantity,
        "Each engine's time for a whole practice game.",
    ),
    key(
        "increment",
        Quantity,
        "What each move adds to an engine's total in a practice game.",
    ),
    key(
        "check_time",
        Quantity,
        "The most time to spend on the games that check one upload.",
    ),
    key(
        "url",
        Text,
        "The address at which students reach the arena.",
    ),
    key(
        "upload_size",
        Quantity,
        "The size of one upload, such as \"20MiB\".",
    ),
    key(
        "quota",
        Quantity,
        "The disk that one student's uploads may take.",
    ),
    key(
        "uploads_per_hour",
        Count,
        "How often one student may upload.",
    ),
];

pub(super) const STAGE: &[Key] = &[
    key(
        "format",
        OneOf(&[
            "round-robin",
            "groups",
            "divisions",
            "swiss",
            "gauntlet",
            "knockout",
        ]),
        "Who meets whom.",
    ),
    key("games", Count, "The games in each match. Even."),
    key(
        "opponents",
        Count,
        "How many others each engine meets, in `round-robin`. By default, all.",
    ),
    key("size", Count, "The size of a group, in `groups`."),
    key("rounds", Count, "The number of rounds, in `swiss`."),
    key(
        "tie_break_pairs",
        Integer,
        "How many further pairs of games a level match may have, in `knockout`.",
    ),
    key(
        "advance",
        Count,
        "Only this many of the best places in the stage before play in this one.",
    ),
    key(
        "symmetries",
        Switch,
        "Turns the board that the second player sees, to vary the games.",
    ),
    key(
        "openings",
        Switch,
        "Starts from random openings, between engines that take them.",
    ),
];

const PROVIDE: Key = key(
    "provide",
    OrFalse(&Text),
    "The staff's file, or folder of files, to lay over its submission.",
);
const COMMAND: Key = key(
    "command",
    OrFalse(&Texts),
    "How to start it: a list of words, or one text split as a shell would.",
);
const ENTRY: Key = key("entry", OrFalse(&Text), "Its main file, in its folder.");
const BUILD: Key = key(
    "build",
    OrFalse(&Texts),
    "A command that is run once, before its games.",
);
const PROTOCOL: Key = key(
    "protocol",
    OneOf(&["lines", "json", "gomocup"]),
    "The protocol that it speaks.",
);
const OPENINGS: Key = key("openings", Switch, "It can start from an opening.");

pub(super) const DEFAULTS: &[Key] = &[PROVIDE, COMMAND, ENTRY, BUILD, PROTOCOL, OPENINGS];

pub(super) const ENGINE: &[Key] = &[
    key("name", Text, "Its name in the standings."),
    key(
        "builtin",
        Text,
        "A built-in engine, such as \"greedy\" or \"alphabeta:2\".",
    ),
    key(
        "path",
        Text,
        "An executable, a source file or a folder, from the roster's folder.",
    ),
    PROVIDE,
    COMMAND,
    ENTRY,
    BUILD,
    key("lisp", OneOf(LISPS), "The Lisp that runs it."),
    key("suffix", Text, "The ending of its Lisp functions' names."),
    PROTOCOL,
    OPENINGS,
    key(
        "baseline",
        Switch,
        "It plays and is shown, but gets no grade.",
    ),
    key("manual", Switch, "Its games wait for `referee record`."),
    key(
        "excused",
        Switch,
        "It plays no games and gets a blank grade.",
    ),
    key(
        "missing",
        Switch,
        "No program was handed in: it plays no games and gets a grade of 0.",
    ),
    key("group", Label, "Its group, in a `groups` stage."),
    key(
        "id",
        Ids,
        "Its id in the gradebook, or a list of them for a team.",
    ),
    key(
        "full_name",
        Label,
        "The student's or group's name in the gradebook.",
    ),
    key("alias", Text, "Its name in a published report."),
    key(
        "late",
        Switch,
        "It was handed in late, and gets the `late_penalty`.",
    ),
    key("adjust", Table(ADJUST), "A change to its grade."),
    key(
        "deadline",
        Text,
        "Its own deadline in the arena, in place of the class's.",
    ),
];

pub(super) const ADJUST: &[Key] = &[
    key(
        "points",
        Number,
        "The points to add, or to take away if negative.",
    ),
    key("why", Text, "The reason, which the student sees."),
];

/// Every table with the header that starts it.
pub(super) const TABLES: &[(&str, &[Key])] = &[
    ("[[engine]]", ENGINE),
    ("[defaults]", DEFAULTS),
    ("[[stage]]", STAGE),
    ("[limits]", LIMITS),
    ("[rules]", RULES),
    ("[scoring]", SCORING),
    ("[grading]", GRADING),
    ("[[grading.threshold]]", THRESHOLD),
    ("[grant]", GRANT),
    ("[slurm]", SLURM),
    ("[arena]", ARENA),
];
