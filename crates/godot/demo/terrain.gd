extends Node3D
## Endless ground. The GPU lifts flat chunks, and the CPU gives the same heights to collide with.

## The cells along a chunk's side. Each is one metre, as a [HeightMapShape3D]'s are.
const CELLS := 64

## It must lie in the world, with a size and a displacement of 1, and no offset.
@export var material: MatgraphMaterial
## The ground is kept around this.
@export var center: Node3D
## The chunks from there to the edge.
@export var reach := 5

var _sampler: MatgraphSampler
var _plane := PlaneMesh.new()
var _chunks: Dictionary[Vector2i, StaticBody3D] = {}


func _ready() -> void:
	_plane.size = Vector2(CELLS, CELLS)
	_plane.subdivide_width = CELLS - 1
	_plane.subdivide_depth = CELLS - 1
	_plane.material = material
	material.changed.connect(_rebuild)
	_rebuild()


func _physics_process(_delta: float) -> void:
	var middle := Vector2i((Vector2(center.position.x, center.position.z) / CELLS).floor())
	var near := Rect2i(middle, Vector2i.ONE).grow(reach)
	for index: Vector2i in _chunks.keys():
		if not near.has_point(index):
			_chunks[index].free()
			_chunks.erase(index)
	for z in range(near.position.y, near.end.y):
		for x in range(near.position.x, near.end.x):
			var index := Vector2i(x, z)
			if not _chunks.has(index):
				_chunks[index] = _make_chunk(index)
				add_child(_chunks[index])


## The ground's height under a place.
func get_height(place: Vector3) -> float:
	return _sampler.sample(place.x, place.z)


func _rebuild() -> void:
	if not material.instance.has_graph():
		return
	_sampler = material.instance.create_sampler(["displacement"], Matgraph.DRAWN)
	for chunk: StaticBody3D in _chunks.values():
		chunk.free()
	_chunks.clear()


func _make_chunk(index: Vector2i) -> StaticBody3D:
	var grid := MatgraphGrid.chunk(index, CELLS, CELLS)
	var shape := HeightMapShape3D.new()
	shape.map_width = CELLS + 1
	shape.map_depth = CELLS + 1
	shape.map_data = _sampler.sample_grid(grid)
	var collider := CollisionShape3D.new()
	collider.shape = shape

	# Godot would cull by the flat plane.
	var heights := _sampler.get_bounds(grid)[0]
	var model := MeshInstance3D.new()
	model.mesh = _plane
	model.custom_aabb = AABB(
		Vector3(-CELLS / 2.0, heights.x, -CELLS / 2.0), Vector3(CELLS, heights.y - heights.x, CELLS)
	)

	var chunk := StaticBody3D.new()
	chunk.position = Vector3(index.x + 0.5, 0, index.y + 0.5) * CELLS
	chunk.add_child(collider)
	chunk.add_child(model)
	return chunk
