"""Pictures, texture sets and shaders, against the program's files."""

import io
from pathlib import Path
from typing import Any

import matgraph
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from PIL import Image
from program import BRICKS, TERRAIN, run


def baked(graph: Path, folder: Path, *flags: object) -> dict[str, NDArray[Any]]:
    run("bake", graph, "--out", folder, "--backend", "cpu", "--format", "png", *flags)
    files = folder.glob("*.png")
    return {file.stem.split("_", 1)[1]: read(file.read_bytes()) for file in files}


def read(file: bytes) -> NDArray[Any]:
    return np.asarray(Image.open(io.BytesIO(file)))


def srgb(linear: NDArray[Any]) -> NDArray[Any]:
    linear = linear.clip(0, 1)
    encoded = np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)
    return np.asarray(255 * encoded)


def test_a_picture_is_filtered_as_a_bake(tmp_path: Path) -> None:
    graph = matgraph.load(BRICKS)
    graph.set_parameters(wear=0.7)
    flags = ["--size", "96x70", "--output", "albedo", "--set", "wear=0.7", "--bounds", "0,0,2,1"]
    picture = graph.image((96, 70), output="albedo", bounds=(0, 0, 2, 1))
    assert_allclose(srgb(picture), baked(BRICKS, tmp_path, *flags)["albedo"], atol=0.51)


def test_a_slice(volume: Path, tmp_path: Path) -> None:
    flags = ["--size", "600x500", "--slice", "y=3", "--antialias", 2, "--output", "height"]
    picture = matgraph.load(volume).image((600, 500), "height", slice=("y", 3), antialias=2)
    assert_allclose(65535 * picture, baked(volume, tmp_path, *flags)["height"], atol=0.51)


@pytest.mark.parametrize("preset", ["gltf", "godot", "bevy", "unity", "unreal"])
def test_presets_with_fallbacks(plane: Path, tmp_path: Path, preset: Any) -> None:
    expected = baked(plane, tmp_path, "--size", 40, "--preset", preset, "--depth", 8)
    maps = matgraph.load(plane).bake(40, preset).maps
    assert maps.keys() == expected.keys() and "normal" in maps
    for name, texture in maps.items():
        assert texture.srgb == (name == "albedo")
        if name == "height":
            assert_allclose(255 * texture.pixels, expected[name], atol=0.51)
        else:
            assert_array_equal(texture.pixels, expected[name], strict=True)


def test_a_whole_material(tmp_path: Path) -> None:
    expected = baked(BRICKS, tmp_path, "--size", 64, "--preset", "gltf")
    maps = matgraph.load(BRICKS).bake(64).maps
    for name in ["albedo", "orm", "normal"]:
        assert_array_equal(maps[name].pixels, expected[name])


def test_mipmaps_light_and_cutouts() -> None:
    graph = matgraph.Graph()
    grain = graph.add_node("grain", "value_noise")
    holes = graph.add_node("holes", "expression", code="step(0.5, a)", a=grain)
    graph.set_outputs(height=grain, emission=[4, 2, 0], opacity=holes)
    textures = graph.bake((32, 8), mipmaps=True)
    heights = textures.maps["height"].levels
    assert [level.shape for level in heights] == [(8, 32), (4, 16), (2, 8), (1, 4), (1, 2), (1, 1)]
    assert_allclose(heights[-1], heights[0].mean(), atol=1e-3)
    assert textures.maps["emission"].levels[-1].tolist() == [[[4, 2, 0]]]
    assert textures.cutout and not textures.opaque


@pytest.mark.parametrize("target", ["wgsl", "glsl-es", "godot", "three", "html"])
def test_shaders(plane: Path, tmp_path: Path, target: Any) -> None:
    graph = matgraph.load(plane)
    graph.seed = 5
    run("shader", plane, "--target", target, "--seed", 5, "-o", tmp_path / "shader")
    assert graph.shader(target).text == (tmp_path / "shader").read_text()


def test_a_shader_with_a_texture(tmp_path: Path) -> None:
    graph = matgraph.Graph(resolution=32)
    graph.set_outputs(height=graph.add_node("soft", "blur", source=graph.add_node("a", "bricks")))
    graph.save(tmp_path / "soft.json")
    run("shader", tmp_path / "soft.json", "--target", "glsl", "-o", tmp_path / "soft.glsl")
    assert graph.shader("glsl").buffers == (tmp_path / "soft_buffers.png").read_bytes()


def test_a_notebook_shows_the_colour(tmp_path: Path) -> None:
    file = matgraph.load(TERRAIN)._repr_png_()
    assert file
    expected = baked(TERRAIN, tmp_path, "--size", 256, "--output", "albedo")["albedo"]
    assert_allclose(read(file).astype(int), expected, atol=1)

    graph = matgraph.Graph()
    graph.set_outputs(height="@missing")
    assert graph._repr_png_() is None
    graph.set_outputs(height=1)
    assert (read(graph._repr_png_() or b"") == 255).all()
