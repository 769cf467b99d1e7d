## Takes a picture for each entry of shots.json, through an orthographic camera at +z.
##
## A shot has a `name` and a `material` (a .gdshader or a .tres) or a `scene`, and may have:
##   size      pixels across and down [128]
##   shape     "quad" (the unit square, facing +z) or "sphere" (1 across) ["quad"]
##   painted   gives each vertex its x + ½ as red, and its y + ½ as CUSTOM0 [false]
##   frame     the width that the camera sees [1]
##   turn      the shape's rotation, in degrees about x, y and z [0, 0, 0]
##   light     the direction towards a white sun; with none, the albedo is drawn unlit
##   ambient   the strength of an even white light [0]
##   uniforms  a shader's uniforms, by name
extends SceneTree


func _initialize() -> void:
	var folder := "res://" + RenderingServer.get_current_rendering_method()
	DirAccess.make_dir_absolute(folder)
	for shot: Dictionary in JSON.parse_string(FileAccess.get_file_as_string("res://shots.json")):
		var stage := _stage(shot)
		root.add_child(stage)
		await process_frame
		await RenderingServer.frame_post_draw
		stage.get_texture().get_image().save_png("%s/%s.png" % [folder, shot.name])
		stage.free()
	quit()


func _stage(shot: Dictionary) -> SubViewport:
	var stage := SubViewport.new()
	stage.size = Vector2i.ONE * int(shot.get("size", 128))
	stage.own_world_3d = true
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	stage.add_child(_camera(shot))

	var model := _model(shot)
	model.rotation_degrees = _vector(shot.get("turn", [0, 0, 0]))
	stage.add_child(model)

	if shot.has("light"):
		var sun := DirectionalLight3D.new()
		sun.basis = Basis.looking_at(-_vector(shot.light))
		stage.add_child(sun)
	else:
		stage.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	return stage


func _model(shot: Dictionary) -> Node3D:
	if shot.has("scene"):
		return (load("res://" + shot.scene) as PackedScene).instantiate()
	var model := MeshInstance3D.new()
	model.mesh = _sphere() if shot.get("shape") == "sphere" else _quad()
	if shot.get("painted", false):
		model.mesh = _painted(model.mesh)
	model.material_override = _material(shot)
	return model


func _camera(shot: Dictionary) -> Camera3D:
	var camera := Camera3D.new()
	camera.set_orthogonal(shot.get("frame", 1.0), 0.1, 10.0)
	camera.position.z = 4.0
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.ambient_light_energy = shot.get("ambient", 0.0)
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	return camera


func _quad() -> QuadMesh:
	var quad := QuadMesh.new()
	quad.subdivide_width = 63
	quad.subdivide_depth = 63
	return quad


func _painted(mesh: Mesh) -> ArrayMesh:
	var arrays := mesh.surface_get_arrays(0)
	var colors := PackedColorArray()
	var custom := PackedFloat32Array()
	for vertex: Vector3 in arrays[Mesh.ARRAY_VERTEX]:
		colors.append(Color(vertex.x + 0.5, 0, 0))
		custom.append(vertex.y + 0.5)
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_CUSTOM0] = custom
	var painted := ArrayMesh.new()
	var format := Mesh.ARRAY_CUSTOM_R_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	painted.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {}, format)
	return painted


func _material(shot: Dictionary) -> Material:
	var resource := load("res://" + shot.material)
	if resource is BaseMaterial3D:
		return resource
	var material := resource as ShaderMaterial
	if not material:
		material = ShaderMaterial.new()
		material.shader = resource
	var uniforms: Dictionary = shot.get("uniforms", {})
	for uniform: String in uniforms:
		var value: Variant = uniforms[uniform]
		# JSON has only floats, and a large one does not convert to a uint.
		var is_whole: bool = value is float and value == floorf(value)
		material.set_shader_parameter(uniform, int(value) if is_whole else value)
	return material


func _vector(parts: Array) -> Vector3:
	return Vector3(parts[0], parts[1], parts[2])


## Fine enough that its facets stay within an 8-bit step of a true sphere.
func _sphere() -> SphereMesh:
	var sphere := SphereMesh.new()
	sphere.radial_segments = 256
	sphere.rings = 128
	return sphere
