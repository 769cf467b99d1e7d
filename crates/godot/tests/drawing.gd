## Draws a graph in each of the three ways, and holds the pictures to the CPU's colours.
extends "suite.gd"

const SIDE := 64


func test_live_baked_and_texture() -> void:
	var instance := painted()
	var live := MatgraphMaterial.new()
	live.time_scale = 0
	var baked := MatgraphBakedMaterial.new()
	baked.size = Vector2i(SIDE, SIDE)
	var texture := MatgraphTexture.new()
	texture.size = Vector2i(SIDE, SIDE)
	var textured := StandardMaterial3D.new()
	textured.albedo_texture = texture
	for resource: Resource in [live, baked, texture]:
		resource.instance = instance
	# The second round changes a colour, and a parameter that a filter reads.
	for change: Dictionary in [{}, {"top coat": Color("#80e060"), "halo": 0.1}]:
		for name: String in change:
			instance.set_parameter(name, change[name])
		for resource: Resource in [live, baked, texture]:
			resource.wait()
		for material: Material in [live, baked, textured]:
			_compare(await _photograph(material), instance, Rect2(0, 0, 1, 1), material.get_class())

	live.size = 2
	live.offset = Vector3(0.25, 0.5, 0)
	_compare(await _photograph(live), instance, Rect2(0.25, 0.5, 0.5, 0.5), "a placed material")


func test_a_live_material_follows_a_reload_while_it_is_shown() -> void:
	var live := MatgraphMaterial.new()
	var stage := _stage(live)
	await _picture(stage)
	live.instance = MatgraphInstance.new()
	live.instance.graph = Matgraph.new()
	for domain: String in ["plane", "volume"]:
		var code := "vec3(0.3, 0.8, 0.5) * gain" if domain == "plane" else "0.7 * vec3(gain)"
		live.instance.graph.load_text(formula(code, domain).replace("height", "albedo"))
		live.instance.set_parameter("gain", 0.9)
		_compare(await _picture(stage), live.instance, Rect2(0, 0, 1, 1), "a reloaded " + domain)
	stage.free()


func _compare(picture: Image, instance: MatgraphInstance, area: Rect2, what: String) -> void:
	var sampler := instance.create_sampler(["albedo"])
	var found := []
	var expected := []
	for y in SIDE:
		for x in SIDE:
			var place := area.position + area.size * Vector2(x + 0.5, y + 0.5) / SIDE
			var linear := sampler.sample_vector(place.x, place.y)
			var color := Color(linear.x, linear.y, linear.z).linear_to_srgb()
			for part in 3:
				found.append(picture.get_pixel(x, y)[part])
				expected.append(color[part])
	# The Compatibility renderer's own sRGB curves are approximate, most of all in dark colours.
	var is_exact := RenderingServer.get_current_rendering_method() == "forward_plus"
	check_near(found, expected, (3.0 if is_exact else 10.0) / 255, what)


func _photograph(material: Material) -> Image:
	var stage := _stage(material)
	var picture := await _picture(stage)
	stage.free()
	return picture


func _picture(stage: SubViewport) -> Image:
	await process_frame
	await RenderingServer.frame_post_draw
	return stage.get_texture().get_image()


func _stage(material: Material) -> SubViewport:
	var stage := SubViewport.new()
	stage.size = Vector2i(SIDE, SIDE)
	stage.own_world_3d = true
	stage.debug_draw = Viewport.DEBUG_DRAW_UNSHADED
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.set_orthogonal(1, 0.1, 10)
	camera.position.z = 4
	var model := MeshInstance3D.new()
	model.mesh = QuadMesh.new()
	model.material_override = material
	stage.add_child(camera)
	stage.add_child(model)
	root.add_child(stage)
	return stage
