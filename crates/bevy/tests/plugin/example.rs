//! The example game, in a real window.

use std::path::Path;
use std::process::Command;

use bevy::image::{CompressedImageFormats, ImageType};
use bevy::prelude::*;

#[test]
fn the_game_runs_under_xvfb() {
    // `cargo test` builds the examples beside the tests' own folder.
    let game =
        std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples/terrain");
    assert!(game.exists(), "run `cargo test` with no `--test`, so that it builds the example");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("terrain.png");
    _ = std::fs::remove_file(&path);
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", "timeout", "600"]).arg(game).arg("--screenshot").arg(&path);
    let output = command.output().expect("xvfb-run is installed");
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !log.contains("ERROR"), "{log}");

    let (bytes, kind) = (std::fs::read(path).unwrap(), ImageType::Extension("png"));
    let formats = CompressedImageFormats::NONE;
    let image = Image::from_buffer(&bytes, kind, formats, true, default(), default()).unwrap();
    let share = |rows: std::ops::Range<u32>, is_wanted: fn(Srgba) -> bool| {
        let count = rows.len() as u32 * image.width();
        let pixels = rows.flat_map(|y| (0..image.width()).map(move |x| (x, y)));
        let colors = pixels.map(|(x, y)| image.get_color_at(x, y).unwrap().to_srgba());
        colors.filter(|&color| is_wanted(color)).count() as f32 / count as f32
    };
    let (top, ground) = (0..20, image.height() / 2..image.height());
    assert!(share(top, |color| color.blue > color.red + 0.1) > 0.7, "sky");
    assert!(share(ground.clone(), |color| color.green > color.blue + 0.05) > 0.2, "grass");
    assert!(share(ground, |color| color.red > color.green + 0.25) > 0.0001, "balls of lava");
}
