//! Between Godot's values and lists of numbers.

use godot::prelude::*;

use crate::report::Outcome;

/// An `int` or a `float`. Here and below, `name` is for the message.
pub(crate) fn number(value: &Variant, name: &str) -> Outcome<f64> {
    match value.get_type() {
        VariantType::INT => Ok(value.to::<i64>() as f64),
        VariantType::FLOAT => Ok(value.to()),
        _ => Err(mistyped(value, name, "a number")),
    }
}

/// A number with no fraction, from 0 to 4,294,967,295.
pub(crate) fn whole(value: f64, name: &str) -> Outcome<u32> {
    match f64::from(value as u32) == value {
        true => Ok(value as u32),
        false => Err(format!("`{name}` is {value}, not a whole number in 0..={}", u32::MAX).into()),
    }
}

/// The parts of a number, a vector or an array.
pub(crate) fn numbers(value: &Variant, name: &str) -> Outcome<Vec<f64>> {
    fn widened<T: Into<f64> + Copy>(parts: &[T]) -> Vec<f64> {
        parts.iter().map(|&part| part.into()).collect()
    }
    Ok(match value.get_type() {
        VariantType::INT | VariantType::FLOAT => vec![number(value, name)?],
        VariantType::VECTOR2 => widened(&value.to::<Vector2>().to_array()),
        VariantType::VECTOR3 => widened(&value.to::<Vector3>().to_array()),
        VariantType::VECTOR4 => widened(&value.to::<Vector4>().to_array()),
        VariantType::VECTOR2I => widened(&value.to::<Vector2i>().to_array()),
        VariantType::VECTOR3I => widened(&value.to::<Vector3i>().to_array()),
        VariantType::PACKED_FLOAT32_ARRAY => widened(value.to::<PackedFloat32Array>().as_slice()),
        VariantType::PACKED_FLOAT64_ARRAY => value.to::<PackedFloat64Array>().to_vec(),
        VariantType::ARRAY => {
            let parts = value.to::<AnyArray>();
            parts.iter_shared().map(|part| number(&part, name)).collect::<Outcome<_>>()?
        }
        _ => return Err(mistyped(value, name, "a number, a vector or an array of numbers")),
    })
}

/// Exactly `PARTS` [`numbers`].
pub(crate) fn parts<const PARTS: usize>(value: &Variant, name: &str) -> Outcome<[f64; PARTS]> {
    <[f64; PARTS]>::try_from(numbers(value, name)?)
        .map_err(|found| format!("`{name}` has {} parts, not {PARTS}", found.len()).into())
}

/// A `String` or a `StringName`.
pub(crate) fn text(value: &Variant, name: &str) -> Outcome<String> {
    match value.get_type() {
        VariantType::STRING | VariantType::STRING_NAME => Ok(value.to_string()),
        _ => Err(mistyped(value, name, "a string")),
    }
}

/// A `bool`.
pub(crate) fn switch(value: &Variant, name: &str) -> Outcome<bool> {
    value.try_to().map_err(|_| mistyped(value, name, "true or false"))
}

/// A dictionary's keys, which must be text, and its values.
pub(crate) fn entries(value: &Variant, name: &str) -> Outcome<Vec<(String, Variant)>> {
    let entries: AnyDictionary =
        value.try_to().map_err(|_| mistyped(value, name, "a dictionary"))?;
    let key = format!("a key of {name}");
    entries.iter_shared().map(|(each, value)| Ok((text(&each, &key)?, value))).collect()
}

/// The numbers for a parameter of this `width`. A `Color` is sRGB, as everywhere in Godot.
pub(crate) fn parameter(value: &Variant, name: &str, width: usize) -> Outcome<Vec<f32>> {
    if let Ok(color) = value.try_to::<Color>() {
        let Color { r, g, b, a } = color.srgb_to_linear();
        return Ok([r, g, b, a][..width.clamp(3, 4)].to_vec());
    }
    Ok(numbers(value, name)?.into_iter().map(|part| part as f32).collect())
}

/// The reverse of [`parameter`].
pub(crate) fn shown(parts: &[f32], is_color: bool) -> Variant {
    match *parts {
        [only] => only.to_variant(),
        [x, y] => Vector2::new(x, y).to_variant(),
        [r, g, b] if is_color => Color::from_rgb(r, g, b).linear_to_srgb().to_variant(),
        [r, g, b, a] if is_color => Color::from_rgba(r, g, b, a).linear_to_srgb().to_variant(),
        [x, y, z] => Vector3::new(x, y, z).to_variant(),
        [x, y, z, w] => Vector4::new(x, y, z, w).to_variant(),
        _ => Variant::nil(),
    }
}

fn mistyped(value: &Variant, name: &str, expected: &str) -> Box<dyn std::error::Error> {
    format!("`{name}` must be {expected}, but its type is {:?}", value.get_type()).into()
}
