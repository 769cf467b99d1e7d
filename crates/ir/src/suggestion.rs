//! Help for a misspelt name.

/// The letters of a name that count towards a suggestion, which takes time in their square.
pub const COMPARED: usize = 48;

/// "Did you mean…", or a list of the choices where none is close.
pub fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const LISTED: usize = 16;
    let plain = |name: &str| name.chars().take(COMPARED).collect::<String>().to_lowercase();
    let (wanted, known): (_, Vec<&str>) = (plain(name), known.into_iter().collect());
    let likeness = |known: &str| {
        let known = plain(known);
        let contained = wanted.len() > 2 && known.contains(&wanted);
        let distance = strsim::osa_distance(&wanted, &known) as f64;
        let likeness = 1.0 - distance / wanted.len().max(known.len()).max(1) as f64;
        if contained { likeness.max(0.6) } else { likeness }
    };
    let closest =
        known.iter().rev().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match closest {
        Some((likeness, name)) if likeness >= 0.5 => format!("did you mean `{name}`?"),
        Some(_) => {
            let more = if known.len() > LISTED { ", …" } else { "" };
            format!("the choices are `{}`{more}", known[..known.len().min(LISTED)].join("`, `"))
        }
        None => "there are none".to_owned(),
    }
}
