@tool
class_name MatgraphMaterial
extends ShaderMaterial
## A live material: the GPU evaluates the graph for each pixel and vertex.
##
## A change of settings compiles nothing. The shader and its uniforms go straight to the rendering
## server, so that a scene neither saves nor shows a second copy of them.

const Job := preload("job.gd")

## The graph and its settings.
@export var instance: MatgraphInstance:
	set(value):
		if instance:
			instance.graph_changed.disconnect(_write_shader)
			instance.changed.disconnect(_update)
		instance = value
		if instance:
			instance.graph_changed.connect(_write_shader)
			instance.changed.connect(_update)
		_write_shader()
		_update()

## Lays the graph in the world, a 2D one along x and z, so that meshes join up.
@export var world_space := false:
	set(value):
		world_space = value
		_update()

## The graph's position is the UV, or the place, divided by this, plus [member offset].
@export_range(0.001, 1000, 0.001, "or_greater", "exp") var size := 1.0:
	set(value):
		size = value
		_update()

## A 2D graph takes x and y of it.
@export var offset := Vector3.ZERO:
	set(value):
		offset = value
		_update()

## Vertices move by the displacement times [member size] times this. It needs a fine mesh.
@export var displacement := 0.0:
	set(value):
		displacement = value
		_update()

## Relief finer than this, in the graph's units, moves no vertex. At 0 they match a sampler.
@export var vertex_spacing := 0.0:
	set(value):
		vertex_spacing = value
		_update()

## How fast the graph's time follows Godot's. At 0 it is the instance's alone.
@export var time_scale := 1.0:
	set(value):
		time_scale = value
		_update()

## Takes the parameters that vary from the mesh's CUSTOM0 to CUSTOM3.
@export var from_vertices := false:
	set(value):
		from_vertices = value
		_update()

var _written: MatgraphShader
var _shader: Shader
var _buffers_key: Variant
var _buffers: ImageTexture
var _job := Job.new()


func _init() -> void:
	_job.finished.connect(_set_buffers)


## Whether the graph's images and filters are up to date. They are made on another thread.
func is_ready() -> bool:
	return not _job.is_busy()


## Blocks until [method is_ready].
func wait() -> void:
	_job.wait()


func _update() -> void:
	if not _written:
		return
	var settings := instance.get_settings()
	var uniforms := _written.get_uniforms(settings)
	# Where the shader does not need one of these names, a parameter may have it.
	uniforms.merge(_placement())
	for name: String in uniforms:
		RenderingServer.material_set_param(get_rid(), name, uniforms[name])
	var key: Variant = _written.get_buffers_key(settings)
	if key != null and key != _buffers_key:
		_buffers_key = key
		_job.request(_build_buffers.bind(_written, settings))
	emit_changed()


func _write_shader() -> void:
	_written = instance.graph.create_shader() if instance and instance.has_graph() else null
	_buffers_key = null
	var next: Shader
	if _written:
		next = Shader.new()
		next.code = _written.get_code()
	RenderingServer.material_set_shader(get_rid(), next.get_rid() if next else RID())
	_shader = next


func _placement() -> Dictionary:
	return {
		"world_space": world_space,
		"uv_scale": Vector2.ONE / size,
		"uv_offset": Vector2(offset.x, offset.y),
		"position_scale": 1.0 / size,
		"position_offset": offset,
		"displace": displacement != 0.0,
		"displacement_scale": displacement * size,
		"vertex_spacing": vertex_spacing,
		"time_scale": time_scale,
		"from_vertices": from_vertices,
	}


## It is static, so that the work outlives a material that is freed meanwhile.
static func _build_buffers(written: MatgraphShader, settings: Dictionary) -> Array:
	return [written, written.build_buffers(settings)]


func _set_buffers(built: Array) -> void:
	# Each shader lays its buffers out in its own way.
	if built[0] == _written and built[1]:
		var texture := ImageTexture.create_from_image(built[1])
		RenderingServer.material_set_param(get_rid(), "buffers", texture.get_rid())
		_buffers = texture
		emit_changed()


func _validate_property(property: Dictionary) -> void:
	if property.name == "shader":
		property.usage = PROPERTY_USAGE_NONE
