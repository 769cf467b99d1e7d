extends Node3D
## Flies over the terrain and throws balls on it. Left and Right steer, Up and Down change the
## relief, and Space changes the seed.

const Terrain := preload("terrain.gd")
const MOST_BALLS := 40

## Metres a second.
@export var speed := 8.0
## What the balls are painted with.
@export var paint: Material

var _balls: Array[RigidBody3D] = []

@onready var _terrain: Terrain = $Terrain
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_camera.position.y = _terrain.get_height(_camera.position) + 25.0


func _process(delta: float) -> void:
	_camera.rotation.y -= Input.get_axis("ui_left", "ui_right") * delta
	_camera.position += _heading() * speed * delta
	var altitude := _terrain.get_height(_camera.position) + 25.0
	_camera.position.y = lerpf(altitude, _camera.position.y, exp(-2.0 * delta))


func _unhandled_input(event: InputEvent) -> void:
	var land := _terrain.material.instance
	if event.is_action_pressed("ui_accept"):
		land.seed = randi()
	elif event.is_action_pressed("ui_up"):
		land.set_parameter("relief", land.get_parameter("relief") * 1.1)
	elif event.is_action_pressed("ui_down"):
		land.set_parameter("relief", land.get_parameter("relief") / 1.1)


func _heading() -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, _camera.rotation.y)


func _throw() -> void:
	var model := MeshInstance3D.new()
	model.mesh = SphereMesh.new()
	model.material_override = paint
	model.scale *= 3.0
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = 1.5

	var ball := RigidBody3D.new()
	ball.add_child(model)
	ball.add_child(collider)
	var way := _heading().rotated(Vector3.UP, randf_range(-0.5, 0.5))
	ball.position = _camera.position + way * randf_range(45.0, 90.0)
	ball.position.y = _terrain.get_height(ball.position) + 6.0
	add_child(ball)
	_balls.append(ball)
	if _balls.size() > MOST_BALLS:
		_balls.pop_front().queue_free()
