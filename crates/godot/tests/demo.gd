## Runs the demo, and holds what it collides with to the depth that the GPU draws.
extends "suite.gd"

const SIDE := 96
const ALTITUDE := 300.0
## It is not a whole number of pixels to a cell, so that pixels fall all over the triangles.
const FRAME := 150.3

## Shows the depth buffer as whole metres in green, and the rest in red.
const DEPTH := """
shader_type spatial;
render_mode unshaded, fog_disabled, depth_test_disabled;
uniform sampler2D depth : hint_depth_texture, filter_nearest;
void fragment() {
	vec4 place = INV_PROJECTION_MATRIX * vec4(0.0, 0.0, texture(depth, SCREEN_UV).r, 1.0);
	ALBEDO = vec3(fract(-place.z / place.w), floor(-place.z / place.w) / 512.0, 0.0);
}"""


func test_the_demo() -> void:
	var demo: Node3D = load("res://demo.tscn").instantiate()
	var terrain: Node3D = demo.get_node("Terrain")
	demo.speed = 0.0
	demo.paint.wait()
	seed(1)
	# A software driver takes seconds for a frame, so time passes with nothing drawn.
	root.disable_3d = true
	root.add_child(demo)
	for _step in 360:
		await physics_frame
	demo.get_node("Timer").stop()
	var balls := demo.find_children("*", "RigidBody3D", false, false)
	for ball: RigidBody3D in balls.slice(0, 8):
		var clearance: float = ball.position.y - terrain.get_height(ball.position)
		check(clearance > 1.3 and clearance < 4.0, "a ball is %s m over the ground" % clearance)
	check(balls.size() > 8 and demo.paint.albedo_texture != null, "there are painted balls")

	root.disable_3d = false
	await RenderingServer.frame_post_draw
	root.get_texture().get_image().save_png(OS.get_environment("PICTURES").path_join("demo.png"))
	root.disable_3d = true
	for ball in balls:
		ball.free()

	await _compare(demo, Vector3.ZERO)
	terrain.material.instance.seed = 11
	terrain.material.instance.set_parameter("relief", 140.0)
	await _compare(demo, Vector3(5000, 0, -3000))
	demo.free()


func _compare(demo: Node3D, center: Vector3) -> void:
	demo.get_node("Camera").position = center
	for _step in 3:
		await physics_frame
	var depths := await _draw_depths(center)
	var space := root.world_3d.direct_space_state
	var worst := 0.0
	var ends := Vector2(INF, -INF)
	for y in SIDE:
		for x in SIDE:
			var across := (Vector2(x + 0.5, y + 0.5) / SIDE - Vector2(0.5, 0.5)) * FRAME
			var start := center + Vector3(across.x, ALTITUDE, across.y)
			var ray := PhysicsRayQueryParameters3D.create(start, start + Vector3.DOWN * 400)
			var solid: float = space.intersect_ray(ray).get("position", Vector3.INF).y
			var pixel := depths.get_pixel(x, y)
			worst = maxf(worst, absf(ALTITUDE - roundf(pixel.g * 512) - pixel.r - solid))
			ends = Vector2(minf(ends.x, solid), maxf(ends.y, solid))
	print("measured at %s: collisions and depths differ by up to %.4f m" % [center, worst])
	check(worst < 0.02 and ends.y - ends.x > 10, "heights in %s differ by %s m" % [ends, worst])


func _draw_depths(center: Vector3) -> Image:
	var stage := SubViewport.new()
	stage.size = Vector2i(SIDE, SIDE)
	stage.use_hdr_2d = true
	stage.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var camera := Camera3D.new()
	camera.set_orthogonal(FRAME, 1, 400)
	camera.position = center + Vector3.UP * ALTITUDE
	camera.rotation.x = -PI / 2
	var screen := MeshInstance3D.new()
	screen.mesh = QuadMesh.new()
	screen.mesh.size *= 2 * FRAME
	screen.position.z = -2
	var shader := Shader.new()
	shader.code = DEPTH
	var material := ShaderMaterial.new()
	material.shader = shader
	screen.material_override = material
	camera.add_child(screen)
	stage.add_child(camera)
	root.add_child(stage)
	await process_frame
	await RenderingServer.frame_post_draw
	var picture := stage.get_texture().get_image()
	stage.free()
	return picture
