//! The header is the one that the code gives.

use crate::support::path;

#[test]
fn the_header_is_current() {
    let config = cbindgen::Config::from_file(path("crates/capi/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut generated = Vec::new();
    builder.with_src(path("crates/capi/src/lib.rs")).generate().unwrap().write(&mut generated);

    let header = path("crates/capi/include/matgraph.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    let is_current = std::fs::read(header).unwrap() == generated;
    assert!(is_current, "renew the header: UPDATE_HEADER=1 cargo test -p matgraph-capi header");
}
