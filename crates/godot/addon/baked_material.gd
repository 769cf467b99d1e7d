@tool
class_name MatgraphBakedMaterial
extends ORMMaterial3D
## A standard material whose maps are baked from a graph, on another thread.
##
## It bakes as it loads and after each change, and keeps its old maps meanwhile. They are not saved.

## The new maps are in place.
signal baked

const Job := preload("job.gd")

## What the bake decides, which is therefore neither saved nor shown.
const _BAKED_PROPERTIES := [
	"albedo_texture",
	"orm_texture",
	"normal_texture",
	"emission_texture",
	"ao_enabled",
	"normal_enabled",
	"emission_enabled",
	"transparency",
]

## The graph and its settings.
@export var instance: MatgraphInstance:
	set(value):
		if instance:
			instance.changed.disconnect(_update)
		instance = value
		if instance:
			instance.changed.connect(_update)
		_update()

## The pixels across and down.
@export var size := Vector2i(1024, 1024):
	set(value):
		size = value
		_update()

## The part of the graph that is baked. A volume gives its slice at z = 0.
@export var bounds := Rect2(0, 0, 1, 1):
	set(value):
		bounds = value
		_update()

var _job := Job.new()


func _init() -> void:
	_job.finished.connect(_apply)


## Whether the latest change has been baked.
func is_ready() -> bool:
	return not _job.is_busy()


## Blocks until [method is_ready].
func wait() -> void:
	_job.wait()


func _update() -> void:
	if instance and instance.has_graph():
		var options := instance.get_settings().merged({"bounds": bounds})
		_job.request(_bake.bind(instance.graph, size, options))


## It is static, so that the work outlives a material that is freed meanwhile.
static func _bake(graph: Matgraph, pixels: Vector2i, options: Dictionary) -> Dictionary:
	return graph.bake_textures(pixels, options)


func _apply(result: Dictionary) -> void:
	if result.is_empty():
		return
	albedo_texture = _texture(result.maps.get("albedo"))
	orm_texture = _texture(result.maps.get("orm"))
	normal_texture = _texture(result.maps.get("normal"))
	emission_texture = _texture(result.maps.get("emission"))
	ao_enabled = true
	normal_enabled = normal_texture != null
	emission_enabled = emission_texture != null
	if result.is_opaque:
		transparency = TRANSPARENCY_DISABLED
	else:
		transparency = TRANSPARENCY_ALPHA_SCISSOR if result.is_cutout else TRANSPARENCY_ALPHA
	emit_changed()
	baked.emit()


func _texture(image: Image) -> ImageTexture:
	return ImageTexture.create_from_image(image) if image else null


func _validate_property(property: Dictionary) -> void:
	if property.name in _BAKED_PROPERTIES:
		property.usage = PROPERTY_USAGE_NONE
