## Runs from an exported pack, which holds neither the graphs' files nor their images.
extends "suite.gd"


func test_a_graph_brings_its_library_and_image() -> void:
	check(not FileAccess.file_exists("res://tests/graphs/library/disc.svg"), "this is an export")
	var stain := painted().create_sampler(["stain"])
	check_near(
		[stain.sample(24 / 64.0, 36 / 64.0), stain.sample(0.9, 0.05)], [1, 0], 0.01, "a disc"
	)


func test_the_demo_has_ground() -> void:
	var demo: Node3D = load("res://demo.tscn").instantiate()
	root.add_child(demo)
	for _step in 3:
		await physics_frame
	var ray := PhysicsRayQueryParameters3D.create(Vector3(7, 300, 9), Vector3(7, -100, 9))
	var place: Vector3 = root.world_3d.direct_space_state.intersect_ray(ray).position
	check_near([place.y], [demo.get_node("Terrain").get_height(place)], 1e-4, "the ground")
	demo.paint.wait()
	check(demo.paint.albedo_texture.get_width() == 256, "the paint is baked")
	demo.free()
