//! The quality of the hashes.

use matgraph::{Axis, Grid, InstructionSet, Settings};
use rustfft::num_complex::Complex;
use serde_json::{Value, json};

use crate::support::*;

const SIDE: usize = 1024;

/// Of a million lags of true random data, the worst is near 5σ.
const MOST_SIGMAS: f64 = 6.0;

fn hash(domain: &str, seed: f64, speed: f64) -> Value {
    file(domain, json!({ "out": { "type": "hash", "frequency": 1, "seed": seed, "speed": speed } }))
}

fn cells(first: f64) -> Grid {
    square(first + 0.5, 1.0, SIDE)
}

/// Transforms the rows and the columns, and leaves the two swapped.
fn transform(values: &mut Vec<Complex<f32>>) {
    let fourier = rustfft::FftPlanner::new().plan_fft_forward(SIDE);
    fourier.process(values);
    *values = (0..SIDE * SIDE).map(|index| values[index % SIDE * SIDE + index / SIDE]).collect();
    fourier.process(values);
}

fn spectrum(values: &[f32]) -> Vec<Complex<f32>> {
    let (mean, deviation) = (mean(values) as f32, deviation(values) as f32);
    let mut values = values.iter().map(|value| ((value - mean) / deviation).into()).collect();
    transform(&mut values);
    values
}

/// The correlation at each lag, starting with none, in standard deviations of true random data's.
fn correlations(a: &[Complex<f32>], b: &[Complex<f32>]) -> impl Iterator<Item = f64> {
    let mut products = a.iter().zip(b).map(|(a, b)| a * b.conj()).collect();
    transform(&mut products);
    products.into_iter().map(|sum| f64::from(sum.re.abs()) / (SIDE as f64).powi(3))
}

#[track_caller]
fn assert_unrelated(what: &str, fields: &[Vec<f32>]) {
    let spectra: Vec<_> = fields.iter().map(|field| spectrum(field)).collect();
    for (index, a) in spectra.iter().enumerate() {
        for b in &spectra[..index] {
            let worst = correlations(a, b).fold(0.0, f64::max);
            assert!(worst < MOST_SIGMAS, "{what} {index} is like an earlier one: {worst}σ");
        }
    }
}

#[test]
fn the_integer_hash_is_uniform_and_white_near_and_far() {
    for domain in ["plane", "volume"] {
        for first in [0.0, -1024.0, 1e4, 1e6] {
            let values = bake(&exact(&hash(domain, 0.0, 0.0)), &cells(first));
            let mut counts = [0.0; 256];
            values.iter().for_each(|value| counts[(value * 256.0) as usize] += 1.0);
            let even = values.len() as f64 / 256.0;
            let chi_squared: f64 = counts.iter().map(|count| (count - even).powi(2) / even).sum();
            // Its mean is 255 and its standard deviation 22.6.
            assert!(
                (155.0..355.0).contains(&chi_squared),
                "{domain} at {first}: χ² = {chi_squared}"
            );

            let spectrum = spectrum(&values);
            let worst = correlations(&spectrum, &spectrum).skip(1).fold(0.0, f64::max);
            assert!(worst < MOST_SIGMAS, "{domain} at {first}: {worst}σ");
        }
    }
}

#[test]
fn the_correlation_finds_a_shifted_copy() {
    let [a, b] =
        [0.0, 3.0].map(|first| spectrum(&bake(&exact(&hash("plane", 0.0, 0.0)), &cells(first))));
    assert!(correlations(&a, &b).fold(0.0, f64::max) > 1000.0);
}

#[test]
fn seeds_are_unrelated() {
    let of_node = |seed| bake(&exact(&hash("plane", seed, 0.0)), &cells(0.0));
    let of_graph = |seed| {
        let mut sampler = exact(&hash("plane", 0.0, 0.0));
        sampler.set(&Settings { seed: Some(seed), ..Settings::default() }).unwrap();
        bake(&sampler, &cells(0.0))
    };
    assert_unrelated("seed", &[of_node(0.0), of_node(1.0), of_node(2.0), of_graph(1), of_graph(2)]);
}

#[test]
fn octaves_are_unrelated() {
    // With no change of scale and equal weights, each octave is the difference of two sums.
    let sum = |octaves: u8| {
        let nodes = json!({
            "cells": { "type": "hash", "frequency": 1 },
            "out": { "type": "fractal", "source": "@cells", "octaves": octaves, "lacunarity": 1, "persistence": 1 },
        });
        bake(&exact(&file("plane", nodes)), &cells(0.0))
            .into_iter()
            .map(move |mean| mean * f32::from(octaves))
    };
    let later =
        (2..=4).map(|octaves| sum(octaves).zip(sum(octaves - 1)).map(|(a, b)| a - b).collect());
    assert_unrelated("octave", &[sum(1).collect()].into_iter().chain(later).collect::<Vec<_>>());
}

#[test]
fn slices_are_unrelated() {
    let sampler = exact(&hash("volume", 0.0, 0.0));
    let slices =
        [-0.5, 0.5, 1.5, 2.5].map(|z| bake(&sampler, &Grid { z: Axis::at(z), ..cells(0.0) }));
    assert_unrelated("slice", &slices);
}

#[test]
fn time_steps_are_unrelated() {
    for domain in ["plane", "volume"] {
        let sampler = exact(&hash(domain, 0.0, 1.0));
        // The odd cells reach each step half a unit of time before the even ones.
        let step = |step: f64| {
            let [even, odd] =
                [step, step - 0.5].map(|time| bake(&at_time(sampler.clone(), time), &cells(0.0)));
            (0..SIDE * SIDE)
                .map(|at| if (at + at / SIDE).is_multiple_of(2) { even[at] } else { odd[at] })
                .collect()
        };
        assert_unrelated("time step", &[0.0, 1.0, 2.0].map(step));
    }
}

#[test]
fn the_float_hashes_take_the_stated_steps_in_f32() {
    let fract = |value: f32| value - value.floor();
    let sine = |x: f32, y: f32| fract(f64::from(127.1 * x + 311.7 * y).sin() as f32 * 43_758.547);
    let fractional = |x: f32, y: f32| {
        let (x, y) = (fract(x * 123.34), fract(y * 456.21));
        let shift = x * (x + 45.32) + y * (y + 45.32);
        fract((x + shift) * (y + shift))
    };
    let grid = square(-31.5, 1.0, 64);
    for (algorithm, steps) in [("sine", &sine as &dyn Fn(f32, f32) -> f32), ("fract", &fractional)]
    {
        let nodes = json!({ "out": { "type": "hash", "frequency": 1, "algorithm": algorithm } });
        let cell = |index: usize| [index % 64, index / 64].map(|at| at as f32 - 32.0);
        let expected: Vec<f32> = (0..grid.samples()).map(cell).map(|[x, y]| steps(x, y)).collect();
        for set in InstructionSet::available() {
            let sampler = exact(&file("plane", nodes.clone())).with_instruction_set(set);
            let points =
                (0..grid.samples()).map(cell).map(|[x, y]| point(&sampler, &[x + 0.5, y + 0.5])[0]);
            for found in [bake(&sampler, &grid), points.collect()] {
                // A sine that lies next to a tie may round either way.
                let wrong = found.iter().zip(&expected).filter(|(a, b)| a != b).count();
                assert!(wrong <= 4, "`{algorithm}` on {}: {wrong} cells differ", set.name());
            }
        }
    }
}
