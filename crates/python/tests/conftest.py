import json
from pathlib import Path

import pytest

NOISE = {
    "grain": {"type": "gradient_noise", "frequency": "$size", "speed": 1},
    "hills": {"type": "fractal", "source": "@grain", "octaves": 3},
    "tint": {"type": "math", "op": "multiply", "a": "@hills", "b": "$paint"},
}


def write(path: Path, domain: str) -> Path:
    entries = {
        "matgraph": 2,
        "domain": domain,
        "parameters": {"size": {"default": 3}, "paint": {"default": "#3f6470"}},
        "variants": {"fine": {"size": 9}},
        "nodes": NOISE,
        "outputs": {"height": "@hills", "albedo": "@tint"},
    }
    path.write_text(json.dumps(entries, indent=1))
    return path


@pytest.fixture
def plane(tmp_path: Path) -> Path:
    return write(tmp_path / "plane.matgraph.json", "plane")


@pytest.fixture
def volume(tmp_path: Path) -> Path:
    return write(tmp_path / "volume.matgraph.json", "volume")
