//! Finding a name that is not in use.

/// `name`, or else the first of `name_2`, `name_3`… that is not taken. A number that `name` ends in
/// is replaced, so that a copy of a copy has only one.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok());
    let stem = numbered.map_or(name, |(stem, _)| stem);
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|at| format!("{stem}_{at}")));
    names.find(|name| !is_taken(name)).expect("the names never run out")
}
