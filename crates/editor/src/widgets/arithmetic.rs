//! Sums as people type them into a number field: `4/2`, `0,25`, `2*(1+0.5)`.

/// Longer text is refused, which also bounds how deep brackets go.
const LONGEST: usize = 200;

/// The value, if it is one that a float can hold.
pub(crate) fn evaluate(text: &str) -> Option<f64> {
    let text = text.replace(',', ".").replace('×', "*").replace('−', "-");
    let mut rest = Some(text.as_str()).filter(|text| text.len() <= LONGEST)?;
    let value = sum(&mut rest)?;
    Some(value).filter(|&value| rest.trim().is_empty() && (value as f32).is_finite())
}

/// Takes the next symbol, if it is one of `symbols`.
fn take(rest: &mut &str, symbols: &str) -> Option<char> {
    let next = rest.trim_start().chars().next().filter(|&next| symbols.contains(next))?;
    *rest = &rest.trim_start()[1..];
    Some(next)
}

fn sum(rest: &mut &str) -> Option<f64> {
    let mut value = product(rest)?;
    while let Some(symbol) = take(rest, "+-") {
        value += product(rest)? * if symbol == '+' { 1.0 } else { -1.0 };
    }
    Some(value)
}

fn product(rest: &mut &str) -> Option<f64> {
    let mut value = power(rest)?;
    while let Some(symbol) = take(rest, "*/") {
        value = if symbol == '*' { value * power(rest)? } else { value / power(rest)? };
    }
    Some(value)
}

fn power(rest: &mut &str) -> Option<f64> {
    let base = match take(rest, "+-(") {
        Some('+') => return power(rest),
        Some('-') => return Some(-power(rest)?),
        Some(_) => sum(rest).filter(|_| take(rest, ")").is_some())?,
        None => {
            // The longest start that is a number.
            let text = rest.trim_start();
            let (value, end) = (1..=text.len())
                .rev()
                .find_map(|end| Some((text.get(..end)?.parse::<f64>().ok()?, end)))?;
            *rest = &text[end..];
            value
        }
    };
    if take(rest, "^").is_some() { Some(base.powf(power(rest)?)) } else { Some(base) }
}

#[test]
fn sums_follow_the_usual_order() {
    for (text, value) in [
        ("4/2", 2.0),
        (" 1 + 2*3 ", 7.0),
        ("-2^2", -4.0),
        ("2*(1+0,5)", 3.0),
        ("1e-3-1", -0.999),
        ("8/2/2", 2.0),
        ("2^-1", 0.5),
    ] {
        assert_eq!(evaluate(text), Some(value), "{text}");
    }
    for text in ["", "1/0", "(1", "1 2", "1e99", "nan", "2*", "é"] {
        assert_eq!(evaluate(text), None, "{text}");
    }
}
