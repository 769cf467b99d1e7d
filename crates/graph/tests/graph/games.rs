//! What a game calls: arrays of points, chunks, and settings that change each frame.

use matgraph::{Axis, Graph, Grid, InstructionSet, Options, Sampler, Settings, SettingsError};
use serde_json::json;

use crate::support::*;

fn samplers(options: &Options) -> impl Iterator<Item = (String, Sampler)> {
    examples().into_iter().map(|(path, text)| {
        (path.display().to_string(), text.parse::<Graph>().unwrap().sampler(options).unwrap())
    })
}

fn bits(values: &[f32]) -> Vec<u32> {
    values.iter().map(|value| value.to_bits()).collect()
}

#[test]
fn a_sampler_can_be_shared() {
    let sampler = exact(&file("plane", json!({ "out": { "type": "position" } })));
    let found: [f32; 2] =
        std::thread::scope(|scope| scope.spawn(|| sampler.at([0.5, 2.0])).join().unwrap());
    assert_eq!(found, [0.5, 2.0]);
    assert_eq!(std::thread::spawn(move || sampler.at([3.0, 4.0])).join().unwrap(), [3.0, 4.0]);
}

#[test]
fn arrays_of_points_give_the_bits_of_planes() {
    let mut random = fastrand::Rng::with_seed(1);
    let one =
        Graph::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/terrain.matgraph.json"));
    let one = ("one channel".to_owned(), one.unwrap().sampler(&Options::output("height")).unwrap());
    for (name, sampler) in samplers(&Options::default().with_gradient()).chain([one]) {
        let (axes, channels) =
            (sampler.program().domain().dimensions(), sampler.program().channels().len());
        for count in [0, 1, 63, 1000] {
            let points: Vec<f32> = (0..count * axes).map(|_| random.f32() * 6.0 - 3.0).collect();
            let (mut found, mut planes) =
                (vec![f32::NAN; count * channels], vec![0.0; count * channels]);
            match axes {
                2 => sampler.at_each::<2>(points.as_chunks().0, &mut found),
                _ => sampler.at_each::<3>(points.as_chunks().0, &mut found),
            }
            let parts: Vec<Vec<f32>> = (0..axes)
                .map(|axis| points.chunks(axes).map(|point| point[axis]).collect())
                .collect();
            sampler.points(&parts.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut planes);
            let expected: Vec<f32> = (0..count * channels)
                .map(|at| planes[at % channels * count + at / channels])
                .collect();
            assert!(bits(&found) == bits(&expected), "{name}, {count} points");
        }
    }
}

#[test]
fn chunks_and_regions_have_their_corners() {
    let position = exact(&file("volume", json!({ "out": { "type": "position" } })));
    let found = bake(&position, &Grid::chunk([-1, 3], 2.0, 2));
    assert_eq!(found[..9], [-2.0, -1.0, 0.0, -2.0, -1.0, 0.0, -2.0, -1.0, 0.0]);
    assert_eq!(found[9..18], [6.0, 6.0, 6.0, 7.0, 7.0, 7.0, 8.0, 8.0, 8.0]);
    assert_eq!(found[18..], [0.0; 9]);

    let grid = Grid::between([1.0, 5.0, 2.0], [0.0, 9.0, 3.0], [3, 1, 2]);
    let expected = [[1.0, 0.5, 0.0, 1.0, 0.5, 0.0], [5.0; 6], [2.0, 2.0, 2.0, 3.0, 3.0, 3.0]];
    assert_eq!(bake(&position, &grid), expected.as_flattened());
    assert_eq!(
        grid.region().map(|range| [range.low, range.high]),
        [[0.0, 1.0], [5.0, 5.0], [2.0, 3.0]]
    );
}

#[test]
fn neighbouring_chunks_meet_exactly() {
    for (name, sampler) in samplers(&Options::default()) {
        let [here, right, below] = [[-1, 7], [0, 7], [-1, 8]]
            .map(|index| bits(&bake(&sampler, &Grid::chunk(index, 0.37, 30))));
        let rows = here.chunks(31).zip(right.chunks(31));
        assert!(rows.into_iter().all(|(here, right)| here[30] == right[0]), "{name}");
        let planes = here.chunks(31 * 31).zip(below.chunks(31 * 31));
        assert!(planes.into_iter().all(|(here, below)| here[30 * 31..] == below[..31]), "{name}");
    }
}

/// Narrow strips take short cuts of their own, which change at these widths.
#[test]
fn narrow_grids_give_the_bits_of_wide_ones() {
    for (name, sampler) in samplers(&Options { antialias: true, ..Options::default() }) {
        for (set, step) in InstructionSet::available().into_iter().zip([0.0013, -0.004, 0.0007]) {
            let sampler = sampler.clone().with_instruction_set(set);
            let x = Axis { origin: -0.2, step, first: 0, count: 500 };
            let whole = Grid { x, y: x.part(0, 23), z: x.part(0, 2) };
            let expected = bits(&bake(&sampler, &whole));
            for width in [1, 5, 16, 17, 24, 25, 64, 65, 80, 81, 128, 129] {
                let found = bits(&bake(&sampler, &Grid { x: x.part(37, width), ..whole }));
                let mut rows = found.chunks(width).zip(expected.chunks(500));
                let is_same = rows.all(|(part, row)| part == &row[37..][..width]);
                assert!(is_same, "{name}, {width} wide on {}", set.name());
            }
        }
    }
}

#[test]
fn single_changes_add_up_to_a_fresh_sampler() {
    let grid = Grid::image(20, 9);
    for (name, mut changed) in samplers(&Options { antialias: true, ..Options::default() }) {
        let (mut fresh, before) = (Sampler::new(changed.program()), image(&changed, 8));
        let parameters = changed.program().parameters().iter();
        let parameters =
            parameters.map(|each| (each.name.clone(), vec![each.default[0] * 0.9])).collect();
        let settings = Settings { time: 1.7, seed: Some(5), parameters };
        fresh.set(&settings).unwrap();

        changed.prepare();
        let untouched = changed.clone();
        changed.set_time(1.7).unwrap();
        settings
            .parameters
            .iter()
            .for_each(|(name, value)| changed.set_parameter(name, value[0]).unwrap());
        changed.set_seed(5);
        let samples = |sampler: &Sampler| {
            let position = &[0.3, 0.6, 0.1][..sampler.program().domain().dimensions()];
            let mut single = vec![0.0; sampler.program().channels().len()];
            sampler.point(position, &mut single);
            bits(&[single, point(sampler, position), bake(sampler, &grid)].concat())
        };
        assert!(samples(&changed) == samples(&fresh), "{name}");
        assert!(image(&untouched, 8) == before, "{name}");
    }
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut file = file(
        "plane",
        json!({ "out": { "type": "math", "op": "add", "a": "$tint", "b": "@now" }, "now": { "type": "time" } }),
    );
    file["parameters"] = json!({ "tint": { "default": [1, 2, 3] } });
    let mut sampler = exact(&file);
    sampler.set_parameter("tint", [4.0, 5.0, 6.0]).unwrap();
    sampler.set_time(10.0).unwrap();

    assert!(matches!(
        sampler.set_parameter("tin", 1.0),
        Err(SettingsError::UnknownParameter { .. })
    ));
    assert!(matches!(
        sampler.set_parameter("tint", [1.0; 2]),
        Err(SettingsError::WrongWidth { .. })
    ));
    assert!(matches!(
        sampler.set_parameter("tint", [0.0, f32::NAN, 0.0]),
        Err(SettingsError::NotFinite(_))
    ));
    assert!(matches!(sampler.set_time(1e300), Err(SettingsError::NotFinite(_))));
    assert_eq!(sampler.at([0.0; 2]), [14.0, 15.0, 16.0]);
}

/// Each example, with a few bytes changed. What still loads must also run.
#[test]
fn no_damaged_file_panics() {
    let (mut random, mut loaded, mut refused) = (fastrand::Rng::with_seed(3), 0, 0);
    for (_, text) in examples() {
        let digits: Vec<usize> =
            text.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).collect();
        for _ in 0..24 {
            let mut bytes = text.clone().into_bytes();
            let (anywhere, digit) = (random.usize(..bytes.len()), *random.choice(&digits).unwrap());
            match random.u8(..5) {
                0 => bytes.truncate(anywhere),
                1 => bytes[anywhere] = random.u8(..),
                _ => {
                    let number =
                        random.choice(["0", "-1", "1e30", "1e-30", "1e999", "99999999999"]);
                    bytes.splice(digit..=digit, number.unwrap().bytes());
                }
            }
            let Ok(sampler) =
                Graph::from_bytes(&bytes).and_then(|graph| graph.sampler(&Options::default()))
            else {
                refused += 1;
                continue;
            };
            let mut bounds = vec![matgraph::Interval::ALL; sampler.program().channels().len()];
            sampler.bounds_into(&Grid::image(8, 8).region(), &mut bounds);
            assert!(bounds.iter().all(|range| range.low <= range.high));
            assert!(image(&sampler, 8).iter().all(|value| value.is_finite()));
            loaded += 1;
        }
    }
    assert!(loaded > 50 && refused > 50, "{loaded} loaded and {refused} refused");
}

#[test]
fn a_graph_loads_from_any_sources() {
    let (path, text) = examples().remove(0);
    let mut sources = matgraph::MemorySources::default();
    sources.insert("packed/first.json", text);
    sources.insert("huge.json", vec![b' '; matgraph::limits::FILE_BYTES + 1]);
    let loaded = Graph::load(&sources, "packed/first.json").unwrap();
    assert_eq!(loaded.to_json(), Graph::open(&path).unwrap().to_json());
    let error = |name| Graph::load(&sources, name).unwrap_err().to_string();
    assert!(error("huge.json").contains("size limit"));
    assert!(error(path.to_str().unwrap()).contains("cannot read"));
}
