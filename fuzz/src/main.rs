//! One libFuzzer program for all the targets. `scripts/fuzz` builds and runs it.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("TARGET").as_deref() {
    Ok("loader") => matgraph_fuzz::loader,
    Ok("expression") => matgraph_fuzz::expression,
    Ok("compiler") => matgraph_fuzz::compiler,
    Ok("interpreter") => matgraph_fuzz::interpreter,
    _ => panic!("set TARGET to loader, expression, compiler or interpreter"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
