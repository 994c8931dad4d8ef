//! The scanner, and the host on each real Lisp.

/// One test for each Lisp, from a function that takes it.
macro_rules! on_each_lisp {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use referee_engines::hosts::lisp::Lisp;

            #[test]
            #[ignore = "needs sbcl"]
            fn sbcl() { super::$test(Lisp::Sbcl) }

            #[test]
            #[ignore = "needs ecl"]
            fn ecl() { super::$test(Lisp::Ecl) }

            #[test]
            #[ignore = "needs clisp"]
            fn clisp() { super::$test(Lisp::Clisp) }
        }
    )*};
}

mod compiled;
mod faults;
mod habits;
mod hosted;
mod operations;
mod plain;
mod scanner;
