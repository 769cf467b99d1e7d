"""Usage: bake.py SIZE FILE...

Loads each glTF file, or puts each image on a plane, and has Cycles bake what it makes of the
material. FILE.PASS receives SIZE x SIZE linear RGBA floats, in rows from the top, and FILE.json
the model's size.
"""

import json
import sys
from array import array
from pathlib import Path
from typing import Literal

import bpy

PASSES: list[Literal["DIFFUSE", "ROUGHNESS", "NORMAL", "EMIT"]] = [
    "DIFFUSE",
    "ROUGHNESS",
    "NORMAL",
    "EMIT",
]


def add_image_plane(path: Path) -> None:
    """Adds a plane that emits the image's colour, at a strength of 1 wherever it has any alpha."""
    bpy.ops.mesh.primitive_plane_add(size=1)
    material = bpy.data.materials.new(path.name)
    bpy.data.meshes[0].materials.append(material)
    tree = material.node_tree
    assert tree
    texture = add_texture(tree, bpy.data.images.load(str(path)))
    # Blender divides the colour by alpha only for a material that uses the alpha too.
    strength = tree.nodes.new("ShaderNodeMath")
    assert isinstance(strength, bpy.types.ShaderNodeMath)
    strength.operation = "CEIL"
    surface = tree.nodes["Principled BSDF"]
    assert texture.outputs and strength.inputs and strength.outputs and surface.inputs
    tree.links.new(texture.outputs["Alpha"], strength.inputs[0])
    tree.links.new(strength.outputs[0], surface.inputs["Emission Strength"])
    tree.links.new(texture.outputs["Color"], surface.inputs["Emission Color"])


def add_texture(tree: bpy.types.NodeTree, image: bpy.types.Image) -> bpy.types.Node:
    texture = tree.nodes.new("ShaderNodeTexImage")
    assert isinstance(texture, bpy.types.ShaderNodeTexImage)
    texture.image = image
    return texture


def bake(path: Path, size: int) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    if path.suffix in (".gltf", ".glb"):
        bpy.ops.import_scene.gltf(filepath=str(path))
    else:
        add_image_plane(path)
    [model] = bpy.data.objects
    [material] = bpy.data.materials
    Path(f"{path}.json").write_text(json.dumps(list(model.dimensions[:])))

    scene = bpy.data.scenes[0]
    scene.render.engine = "CYCLES"  # type: ignore[assignment]
    assert scene.cycles
    scene.cycles.samples = 1
    result = bpy.data.images.new("result", size, size, float_buffer=True, is_data=True)
    tree = material.node_tree
    assert tree
    tree.nodes.active = add_texture(tree, result)
    specular = tree.nodes["Principled BSDF"].inputs["Specular IOR Level"]
    assert isinstance(specular, bpy.types.NodeSocketFloatFactor)
    for name in PASSES:
        # The specular layer would take its share of the light out of the diffuse pass.
        specular.default_value = 0 if name == "DIFFUSE" else 0.5
        bpy.ops.object.bake(type=name, pass_filter={"COLOR"}, margin=0)
        floats = array("f", result.pixels[:])  # type: ignore[index]
        rows = [floats[4 * size * row : 4 * size * (row + 1)] for row in reversed(range(size))]
        Path(f"{path}.{name}").write_bytes(b"".join(row.tobytes() for row in rows))


if __name__ == "__main__":
    for file in sys.argv[2:]:
        bake(Path(file), int(sys.argv[1]))
