//! What an artist expects of `scatter` and of a filled `fractal`.

use serde_json::{Value, json};

use crate::support::*;

fn strewn(domain: &str, more: Value) -> Value {
    let mut out = json!({ "type": "scatter", "source": 1, "mask": "@disc.mask", "random_size": 0 });
    out.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    file(
        domain,
        json!({ "disc": { "type": "circle", "radius": 0.5 }, "dome": { "type": "radial_gradient" }, "out": out }),
    )
}

#[test]
fn a_copy_can_be_many_cells_wide() {
    // Discs on a grid, each of area 9π, cover every place that often on average.
    let sum = image(&exact(&strewn("tile", json!({ "size": 6, "mode": "add" }))), 256);
    assert!((mean(&sum) - 9.0 * std::f64::consts::PI).abs() < 0.05, "{}", mean(&sum));
}

#[test]
fn sources_are_chosen_evenly() {
    let file = strewn(
        "tile",
        json!({ "frequency": 64, "jitter": 0, "source": [1, 0, 0], "source2": [0, 1, 0], "source4": [0, 0, 1] }),
    );
    for plane in image(&exact(&file), 64).chunks(64 * 64) {
        assert!((mean(plane) - 1.0 / 3.0).abs() < 0.03, "{}", mean(plane));
    }
}

#[test]
fn an_even_spread_has_few_overlaps_and_few_clumps() {
    let with = |spread: &str, more: f64| {
        strewn(
            "tile",
            json!({ "frequency": 32, "size": 0.5, "mode": "add", "spread": spread, "density": more }),
        )
    };
    let overlap =
        |spread| image(&exact(&with(spread, 1.0)), 512).iter().filter(|&&it| it > 1.0).count();
    assert!(20 * overlap("even") < overlap("random"), "{} {}", overlap("even"), overlap("random"));
    let clumping = |spread| {
        let all = image(&exact(&with(spread, 0.3)), 512);
        let block = |at: usize| {
            (0..64 * 64)
                .map(|inner| all[(at / 8 * 64 + inner / 64) * 512 + at % 8 * 64 + inner % 64])
                .sum()
        };
        deviation(&(0..64).map(block).collect::<Vec<f32>>())
    };
    assert!(
        clumping("even") < 0.6 * clumping("random"),
        "{} {}",
        clumping("even"),
        clumping("random")
    );
}

#[test]
fn materials_stack_by_height_on_their_background() {
    let mut file = strewn(
        "tile",
        json!({ "source": "@stone", "background": "@ground", "size": 1.8, "random_size": 0.6, "size_to_height": 1 }),
    );
    file["nodes"]["stone"] = json!({ "type": "material", "height": "@dome", "roughness": 0.25 });
    file["nodes"]["ground"] = json!({ "type": "material", "height": 0.3, "roughness": 1 });
    file["nodes"]["plain"] = file["nodes"]["out"].clone();
    (file["nodes"]["plain"]["source"], file["nodes"]["plain"]["background"]) =
        ("@dome".into(), 0.into());
    let [height, roughness, plain] = ["@out.height", "@out.roughness", "@plain"]
        .map(|wire| image(&exact(&showing(file.clone(), wire)), 128));
    assert_near(&height, &plain.iter().map(|it| it.max(0.3)).collect::<Vec<_>>(), 1e-5);
    assert_near(
        &roughness,
        &plain.iter().map(|&it| if it < 0.3 { 1.0 } else { 0.25 }).collect::<Vec<_>>(),
        1e-5,
    );
}

#[test]
fn a_filled_fractal_spreads_alike_at_any_setting() {
    for mode in ["fbm", "ridged", "billow"] {
        for (octaves, persistence) in [(1, 0.5), (5, 0.5), (10, 0.9)] {
            let out = json!({ "type": "fractal", "source": "@grain", "fill": true, "mode": mode, "octaves": octaves, "persistence": persistence });
            let values = scattered(
                exact(&file("plane", json!({ "grain": { "type": "gradient_noise" }, "out": out }))),
                20_000,
                0.0,
            );
            let clipped = values.iter().filter(|&&it| it == 0.0 || it == 1.0).count();
            let (mean, deviation) = (mean(&values), deviation(&values));
            assert!(
                (mean - 0.5).abs() < 0.02 && (deviation - 0.18).abs() < 0.01 && clipped < 300,
                "{mode} {octaves}: {mean} {deviation} {clipped}"
            );
        }
    }
}
