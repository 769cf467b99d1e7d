//! Each filter against its definition, worked out by brute force, in a tile and in a plane.

use std::collections::HashMap;
use std::f64::consts::TAU;

use serde_json::json;

use super::field::{Field, SIDE, places, texels};
use super::{mean, worst};

const PICTURE: &str = "@picture.value";
const STEP: f64 = 1.0 / 255.0;

#[test]
fn cache_keeps_its_source() {
    for field in [true, false].map(Field::rough) {
        field.require(json!({ "type": "cache", "source": PICTURE }), "value", &field.values, 1e-4);
    }
}

#[test]
fn blur_is_a_gaussian() {
    for field in [true, false].map(Field::rough) {
        for deviations in
            [[0.0; 2], [0.8; 2], [3.0; 2], [4.6; 2], [11.0; 2], [90.0; 2], [9.0, 0.0], [1.5, 20.0]]
        {
            let blur =
                json!({ "type": "blur", "source": PICTURE, "radius": deviations.map(texels) });
            field.require(blur, "value", &field.gaussian(deviations).values, 0.25 * STEP);
        }
    }
}

#[test]
fn a_turned_blur_is_a_turned_gaussian() {
    let field = Field::rough(true);
    for (long, short, degrees) in [(4.0, 1.5, 45.0), (9.0, 2.0, 30.0), (7.0, 3.0, -70.0_f64)] {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let expected = field.convolved([(5.0 * long) as i64; 2], |x, y| {
            (-0.5 * (((x * cos + y * sin) / long).powi(2) + ((y * cos - x * sin) / short).powi(2)))
                .exp()
        });
        let radius = [long, short].map(texels);
        let blur =
            json!({ "type": "blur", "source": PICTURE, "radius": radius, "rotate": degrees });
        field.require(blur, "value", &expected.values, 2.0 * STEP);
    }
}

#[test]
fn a_wired_radius_gives_each_place_its_own_gaussian() {
    for field in [true, false].map(Field::rough) {
        let nodes = json!({
            "swell": { "type": "wave", "frequency": [1, 0] },
            "radius": { "type": "remap", "value": "@swell", "to": [texels(1.0), texels(9.0)] },
            "it": { "type": "blur", "source": PICTURE, "radius": "@radius" },
        });
        let deviation = |x: i64| 5.0 + 4.0 * (TAU * texels(x as f64 + 0.5)).sin();
        let blurs: Vec<Field> = (0..SIDE).map(|x| field.gaussian([deviation(x); 2])).collect();
        let expected = field.map(|place| blurs[place[0] as usize].at(place));
        for found in field.through(nodes, "value") {
            assert!(
                worst(&found, &expected.values) < 2.0 * STEP,
                "{}",
                worst(&found, &expected.values)
            );
        }
    }
}

/// The greatest value in a disc, or the least, from its texels and from points along its rim.
fn grown(field: &Field, radius: f64) -> Field {
    let (reach, sign) = (radius.abs(), radius.signum());
    let whole = -(reach as i64)..=reach as i64;
    let inside = whole.clone().flat_map(|x| whole.clone().map(move |y| [x as f64, y as f64]));
    let rim = (0..400).map(|step| (TAU * f64::from(step) / 400.0).sin_cos().into());
    let offsets: Vec<[f64; 2]> = (inside.filter(|[x, y]| x.hypot(*y) <= reach))
        .chain(rim.map(|way: [f64; 2]| way.map(|part| part * reach)))
        .collect();
    field.map(|[x, y]| {
        let values =
            offsets.iter().map(|[dx, dy]| sign * field.between(x as f64 + dx, y as f64 + dy));
        sign * values.fold(f64::MIN, f64::max)
    })
}

#[test]
fn grow_takes_the_extreme_of_a_disc() {
    for wraps in [true, false] {
        // A cone by a corner, whose slope turns an error in value into one in texels.
        let cone =
            Field::new(wraps, |[x, y]| 1.0 - ((x - 3) as f64).hypot((y - 70) as f64) / 110.0);
        for (field, slope) in [(Field::smooth(wraps, 1), 0.06), (cone, 1.0 / 110.0)] {
            // In a tile the cone has a cliff at the edges, and no one slope.
            let slope = if wraps && slope < 0.01 { 0.6 } else { slope };
            for radius in [0.4, 1.0, 2.5, -2.5, 7.3, -16.0, 31.0, 52.0] {
                let grow = json!({ "type": "grow", "source": PICTURE, "radius": texels(radius) });
                field.require(
                    grow,
                    "value",
                    &grown(&field, radius).softened().values,
                    0.25 * slope,
                );
            }
        }
    }
}

/// For each texel, the way to the nearest of many points at which the picture crosses 0.5.
fn ways_to_outline(field: &Field) -> Vec<[f64; 2]> {
    const FINE: i64 = 8;
    let mut outline = Vec::new();
    for index in 0..(SIDE * FINE).pow(2) {
        let [x, y] =
            [index % (SIDE * FINE), index / (SIDE * FINE)].map(|at| at as f64 / FINE as f64);
        for [dx, dy] in [[1.0, 0.0], [0.0, 1.0]].map(|way| way.map(|part| part / FINE as f64)) {
            let (own, next) = (field.between(x, y) - 0.5, field.between(x + dx, y + dy) - 0.5);
            if (own > 0.0) != (next > 0.0) {
                outline.push([x + dx * own / (own - next), y + dy * own / (own - next)]);
            }
        }
    }
    let side = SIDE as f64;
    let wrapped =
        |offset: f64| if field.wraps { offset - side * (offset / side).round() } else { offset };
    let way = |[x, y]: [i64; 2]| {
        let ways = outline
            .iter()
            .map(|point| [wrapped(point[0] - x as f64), wrapped(point[1] - y as f64)]);
        ways.min_by(|a, b| (a[0] * a[0] + a[1] * a[1]).total_cmp(&(b[0] * b[0] + b[1] * b[1])))
            .unwrap()
    };
    places().map(way).collect()
}

#[test]
fn distance_and_bevel_measure_to_the_outline() {
    for wraps in [true, false] {
        let speck = Field::new(wraps, |[x, y]| 0.9 - 0.1 * ((x - 6) as f64).hypot((y - 66) as f64));
        for field in [Field::smooth(wraps, 2), speck] {
            let ways = ways_to_outline(&field);
            let signed = field.map(|place| {
                let [x, y] = ways[field.index(place)];
                texels(x.hypot(y)) * if field.at(place) > 0.5 { -1.0 } else { 1.0 }
            });
            let (expected, distance) =
                (signed.softened().values, json!({ "type": "distance", "mask": PICTURE }));
            field.require(distance.clone(), "value", &expected, texels(0.15));

            let width = texels(3.0);
            let heights: Vec<f64> =
                expected.iter().map(|it| (-it / width).clamp(0.0, 1.0)).collect();
            field.require(
                json!({ "type": "bevel", "mask": PICTURE, "width": width }),
                "value",
                &heights,
                0.05,
            );

            // Midway between two outlines, either may be taken.
            let across = field.map(|place| texels(ways[field.index(place)][0])).softened();
            for found in field.through(json!({ "it": distance }), "nearest.x") {
                let far =
                    found.iter().zip(&across.values).filter(|(a, b)| (*a - *b).abs() > texels(1.0));
                assert!(far.clone().count() * 100 < found.len(), "{} ways differ", far.count());
            }
        }
    }
}

#[test]
fn a_mask_with_no_outline_is_a_diagonal_away() {
    for (level, sign) in [(0.0, 1.0), (1.0, -1.0)] {
        let field = Field::new(true, |_| level);
        let expected = field.map(|_| sign * 2.0_f64.sqrt());
        field.require(
            json!({ "type": "distance", "mask": PICTURE }),
            "value",
            &expected.values,
            1e-5,
        );
    }
}

/// The texels of each region, by flood fill. In a tile they run on past the edges.
fn regions(field: &Field) -> Vec<Vec<[i64; 2]>> {
    let (mut seen, mut regions) = (vec![false; field.values.len()], Vec::new());
    for start in places() {
        let (mut region, mut pending) = (Vec::new(), vec![start]);
        while let Some(place @ [x, y]) = pending.pop() {
            if field.at(place) > 0.5 && !std::mem::replace(&mut seen[field.index(place)], true) {
                region.push(place);
                pending.extend([[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]);
            }
        }
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions
}

#[test]
fn islands_are_those_of_a_flood_fill() {
    for wraps in [true, false] {
        let (mut random, waves) = (fastrand::Rng::with_seed(3), Field::smooth(wraps, 3));
        let specks = Field::new(wraps, |_| f64::from(random.f64() < 0.45));
        for field in [specks, Field::new(wraps, |place| f64::from(waves.at(place) > 0.6))] {
            let (regions, node) = (regions(&field), json!({ "type": "islands", "mask": PICTURE }));
            let mut planes =
                [(); 4].map(|()| [field.map(|_| 0.0).values, field.map(|_| 0.0).values]);
            for (region, axis) in regions.iter().flat_map(|region| [(region, 0), (region, 1)]) {
                let along = || region.iter().map(|place| place[axis]);
                let (low, high) =
                    (along().min().unwrap() as f64, along().max().unwrap() as f64 + 1.0);
                for place in region {
                    let local = (place[axis] as f64 + 0.5 - low) / (high - low);
                    let center = texels((0.5 * (low + high)).rem_euclid(SIDE as f64));
                    let values =
                        [local, center, texels(high - low), texels(texels(region.len() as f64))];
                    (0..4).for_each(|at| planes[at][axis][field.index(*place)] = values[at]);
                }
            }
            for (output, planes) in ["local", "center", "size"].iter().zip(&planes) {
                field.require(node.clone(), output, &planes.concat(), 1e-4);
            }
            field.require(node.clone(), "area", &planes[3][0], 1e-6);
            for ids in field.through(json!({ "it": node }), "id") {
                let mut owners = HashMap::new();
                for (number, region) in regions.iter().enumerate() {
                    let id = ids[field.index(region[0])];
                    assert!(region.iter().all(|&place| ids[field.index(place)] == id));
                    assert_eq!(
                        owners.insert(id.to_bits(), number),
                        None,
                        "two regions share an id"
                    );
                }
            }
        }
    }
}

#[test]
fn auto_levels_stretches_and_equalizes() {
    for field in [true, false].map(|wraps| Field::smooth(wraps, 4)) {
        let mut sorted = field.values.clone();
        sorted.sort_by(f64::total_cmp);
        let (low, high) = (sorted[0], sorted[sorted.len() - 1]);
        let stretched = field.map(|place| (field.at(place) - low) / (high - low));
        field.require(
            json!({ "type": "auto_levels", "source": PICTURE }),
            "value",
            &stretched.values,
            1e-4,
        );
        let ranks = field.map(|place| {
            sorted.partition_point(|&it| it < field.at(place)) as f64 / sorted.len() as f64
        });
        let equalize = json!({ "type": "auto_levels", "source": PICTURE, "mode": "equalize" });
        field.require(equalize, "value", &ranks.values, STEP);
    }
    let flat = Field::new(true, |_| 0.2);
    flat.require(
        json!({ "type": "auto_levels", "source": PICTURE }),
        "value",
        &flat.map(|_| 0.5).values,
        0.0,
    );
}

#[test]
fn smear_takes_the_greatest_of_a_fading_trail() {
    for field in [true, false].map(|wraps| Field::smooth(wraps, 5)) {
        for (length, degrees) in [(40.0, 90.0), (64.0, 180.0), (25.0, -35.0_f64)] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let expected = field.map(|[x, y]| {
                let behind = |share: f64| {
                    field.between(x as f64 - cos * length * share, y as f64 - sin * length * share)
                        - share
                };
                (0..=400).map(|step| behind(f64::from(step) / 400.0)).fold(0.0, f64::max)
            });
            let smear = json!({ "type": "smear", "source": PICTURE, "length": texels(length), "angle": degrees });
            field.require(smear, "value", &expected.softened().values, 3.0 * STEP);
        }
    }
}

#[test]
fn slope_blur_follows_the_slope() {
    const STEPS: usize = 64;
    for field in [true, false].map(|wraps| Field::smooth(wraps, 6)) {
        // The height is a wave along the diagonal, so a path stays on a line.
        let path = |[x, y]: [i64; 2]| {
            let next = |&[x, y]: &[f64; 2]| {
                let step = 0.02 / STEPS as f64
                    * SIDE as f64
                    * 0.5
                    * TAU
                    * (TAU * texels(x + y + 1.0)).cos();
                Some([x + step, y + step])
            };
            std::iter::successors(Some([x as f64, y as f64]), next).take(STEPS).collect::<Vec<_>>()
        };
        let along =
            |place| path(place).iter().map(|&[x, y]| field.between(x, y)).collect::<Vec<_>>();
        let modes = [
            ("mean", mean as fn(&[f64]) -> f64),
            ("min", |all| all.iter().copied().fold(1.0, f64::min)),
            ("max", |all| all.iter().copied().fold(0.0, f64::max)),
        ];
        for (mode, keep) in modes {
            let nodes = json!({
                "height": { "type": "wave", "frequency": [1, 1] },
                "it": { "type": "slope_blur", "source": PICTURE, "height": "@height", "amount": 0.02, "mode": mode },
            });
            let expected = field.map(|place| keep(&along(place))).softened();
            // A held height has no slope beyond its edge, as the wave has.
            let is_known =
                |place: &[i64; 2]| field.wraps || place.iter().all(|at| (7..SIDE - 7).contains(at));
            for found in field.through(nodes, "value") {
                let errors = places()
                    .filter(is_known)
                    .map(|it| (found[field.index(it)] - expected.at(it)).abs());
                let worst = errors.fold(0.0, f64::max);
                assert!(worst < 4.0 * STEP, "{mode} is {worst} out");
            }
        }
    }
}

#[test]
fn height_from_normal_undoes_normal() {
    for field in [true, false].map(|wraps| Field::smooth(wraps, 7)) {
        let nodes = json!({
            "bumps": { "type": "normal", "height": PICTURE, "strength": 0.2 },
            "it": { "type": "height_from_normal", "normal": "@bumps", "strength": 0.2 },
        });
        let level = mean(&field.values);
        let expected = field.map(|place| field.at(place) - level + 0.5);
        for found in field.through(nodes, "value") {
            assert!(worst(&found, &expected.values) < 0.02, "{}", worst(&found, &expected.values));
        }
    }
}

#[test]
fn seamless_hides_the_seam_and_keeps_the_contrast() {
    let mut random = fastrand::Rng::with_seed(8);
    let field = Field::new(false, |[x, y]| 0.1 + 0.4 * random.f64() + texels(0.2 * (x + y) as f64));
    let nodes = json!({ "it": { "type": "seamless", "source": PICTURE, "overlap": 0.25 } });
    for values in field.through(nodes, "value") {
        let found = Field { wraps: true, values };
        let middle = places().filter(|place| place.iter().all(|at| (19..SIDE - 19).contains(at)));
        assert!(middle.into_iter().all(|place| (found.at(place) - field.at(place)).abs() < 1e-4));
        let steps =
            |x: i64| (0..SIDE).map(|y| found.at([x, y]) - found.at([x - 1, y])).collect::<Vec<_>>();
        assert!(mean(&steps(0)).abs() < 0.04, "it jumps by {}", mean(&steps(0)));
        // The difference of two uniform numbers has twice their variance. A plain fade would halve it.
        let squares: Vec<f64> = (6..13).flat_map(steps).map(|step| step * step).collect();
        let ratio = mean(&squares) / (2.0 * 0.4 * 0.4 / 12.0);
        assert!((0.85..1.15).contains(&ratio), "the fade has {ratio} of the variance");
    }
}

#[test]
fn curvature_is_the_laplacian_of_a_gaussian() {
    for field in [true, false].map(Field::rough) {
        let (deviation, strength) = (3.0, 0.002);
        let blurred = field.gaussian([deviation; 2]);
        let expected = field.map(|[x, y]| {
            let around =
                [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]].map(|place| blurred.at(place));
            let bulge = -2.0 * strength * (around.iter().sum::<f64>() - 4.0 * blurred.at([x, y]))
                / texels(texels(1.0));
            0.5 + 0.5 * bulge / bulge.hypot(1.0)
        });
        assert!(worst(&expected.values, &field.map(|_| 0.5).values) > 0.15);
        let nodes = json!({ "it": {
            "type": "curvature", "height": PICTURE, "method": "filter", "radius": texels(deviation), "strength": strength,
        } });
        let is_known =
            |place: &[i64; 2]| field.wraps || place.iter().all(|at| (1..SIDE - 1).contains(at));
        for found in field.through(nodes, "value") {
            let errors = places()
                .filter(is_known)
                .map(|it| (found[field.index(it)] - expected.at(it)).abs());
            let worst = errors.fold(0.0, f64::max);
            assert!(worst < 0.03, "it is {worst} out");
        }
    }
}

#[test]
fn occlusion_is_near_that_of_a_full_horizon_search() {
    for field in [true, false].map(|wraps| Field::smooth(wraps, 9)) {
        let (radius, strength) = (6.0, 0.2);
        let expected = field.map(|place @ [x, y]| {
            let horizon = |turns: f64| {
                let (sin, cos) = (TAU * turns).sin_cos();
                let slope = |far: f64| {
                    (field.between(x as f64 + cos * far, y as f64 + sin * far) - field.at(place))
                        * strength
                        / texels(far)
                };
                let slope = (2..=20)
                    .map(|step| slope(radius * f64::from(step) / 20.0))
                    .fold(f64::MIN, f64::max);
                slope / slope.hypot(1.0)
            };
            let shades = (0..32)
                .map(|step| f64::from(step) / 64.0)
                .map(|turns| (horizon(turns) + horizon(turns + 0.5)).max(0.0));
            1.0 - shades.sum::<f64>() / 64.0
        });
        assert!(expected.values.iter().any(|&open| open < 0.75));
        let node = json!({ "type": "ambient_occlusion", "height": PICTURE, "method": "filter", "radius": texels(radius), "strength": strength });
        field.require(node, "value", &expected.softened().values, 0.08);
    }
}

#[test]
fn all_the_rain_on_an_even_slope_runs_down_it() {
    let field = Field::new(false, |[_, y]| 1.0 - texels(y as f64));
    let nodes =
        json!({ "it": { "type": "erosion", "height": PICTURE, "amount": 0, "cells": SIDE } });
    for found in field.through(nodes.clone(), "flow") {
        // Away from the sides, each cell drains those of its column from the top down.
        for y in 5..65 {
            let drained = (found[field.index([SIDE / 2, y])] * ((SIDE * SIDE) as f64).ln()).exp();
            assert!((drained / (y + 1) as f64 - 1.0).abs() < 0.01, "{drained} in row {y}");
        }
    }
    field.require(nodes["it"].clone(), "value", &field.values, 1e-4);
}

#[test]
fn erosion_cuts_where_water_gathers_and_fills_hollows() {
    for wraps in [true, false] {
        let (mut random, waves) = (fastrand::Rng::with_seed(10), Field::smooth(wraps, 10));
        let field = Field::new(wraps, |place| waves.at(place) + 0.01 * random.f64());
        let mut nodes = json!({ "it": { "type": "erosion", "height": PICTURE, "cells": SIDE } });
        let [value, flow, sediment] =
            ["value", "flow", "sediment"].map(|it| field.through(nodes.clone(), it));
        nodes["it"]["deposition"] = 0.into();
        let scoured = field.through(nodes, "value");
        for back_end in 0..2 {
            let rise = |above: &[f64], is_counted: &dyn Fn(usize) -> bool| {
                let counted = (0..above.len()).filter(|&at| is_counted(at));
                mean(&counted.map(|at| value[back_end][at] - above[at]).collect::<Vec<_>>())
            };
            let on_hills = |flows: std::ops::Range<f64>| {
                rise(&field.values, &|at| {
                    field.values[at] > 0.55 && flows.contains(&flow[back_end][at])
                })
            };
            let (ridges, streams) = (on_hills(0.0..0.1), on_hills(0.3..1.0));
            assert!(
                streams < 1.5 * ridges && streams < -0.005,
                "{streams} in streams, {ridges} on ridges"
            );
            let filled = rise(&scoured[back_end], &|at| sediment[back_end][at] > 0.004);
            assert!(filled > 0.004, "sediment raises the ground by {filled}");
        }
    }
}
