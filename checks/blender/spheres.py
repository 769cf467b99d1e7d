"""Usage: spheres.py JOB.json

Has Cycles draw a sphere in each of the job's materials, under its panorama. JOB.json.pictures
receives linear RGBA floats: one picture after another, in rows from the top.
"""

import json
import math
import sys
from array import array
from pathlib import Path

import bpy


def light_by(width: int, height: int, texels: list[float]) -> None:
    image = bpy.data.images.new("panorama", width, height, float_buffer=True)
    image.pixels = texels  # type: ignore[assignment]
    world = bpy.data.scenes[0].world = bpy.data.worlds.new("world")
    tree = world.node_tree
    assert tree
    texture = tree.nodes.new("ShaderNodeTexEnvironment")
    assert isinstance(texture, bpy.types.ShaderNodeTexEnvironment) and texture.outputs
    texture.image = image
    tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs[0])


def draw(path: Path) -> None:
    job = json.loads(path.read_text())
    bpy.ops.wm.read_homefile(use_empty=True)
    light_by(*job["panorama"])
    bpy.ops.mesh.primitive_uv_sphere_add(segments=128, ring_count=64)
    bpy.ops.object.shade_smooth()
    material = bpy.data.materials.new("material")
    bpy.data.meshes[0].materials.append(material)
    bpy.ops.object.camera_add(location=(0, -job["distance"], 0), rotation=(math.pi / 2, 0, 0))
    bpy.data.cameras[0].angle = job["field"]

    scene, size = bpy.data.scenes[0], job["size"]
    scene.camera = bpy.data.objects["Camera"]
    scene.render.engine = "CYCLES"  # type: ignore[assignment]
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.filepath = f"{path}.exr"
    assert scene.cycles and material.node_tree
    scene.cycles.samples = 256
    scene.cycles.use_denoising = False
    inputs, rows = material.node_tree.nodes["Principled BSDF"].inputs, []
    for values in job["materials"]:
        for name, value in values.items():
            inputs[name].default_value = value  # type: ignore[attr-defined]
        bpy.ops.render.render(write_still=True)
        floats = array("f", bpy.data.images.load(scene.render.filepath).pixels[:])  # type: ignore[index]
        rows += [floats[4 * size * row : 4 * size * (row + 1)] for row in reversed(range(size))]
    Path(f"{path}.pictures").write_bytes(b"".join(row.tobytes() for row in rows))


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
