@tool
extends RefCounted
## Works on another thread, on the newest request only.
##
## Running work is left to finish, or a setting that changes in each frame would never show.

## Gives the result, on the main thread.
signal finished(result: Variant)

var _next := Callable()
var _task := -1
var _result: Variant


## Has [param work] called soon, unless a newer request comes first.
func request(work: Callable) -> void:
	_next = work
	_advance.call_deferred()


## Whether a result is still to come.
func is_busy() -> bool:
	return _task >= 0 or not _next.is_null()


## Blocks until every result has been given.
func wait() -> void:
	if _task >= 0:
		finished.emit(_join())
	while not _next.is_null():
		finished.emit(_take_next().call())


func _advance() -> void:
	var tree := Engine.get_main_loop() as SceneTree
	if _task >= 0 or _next.is_null() or not (tree and tree.root and tree.root.is_inside_tree()):
		return
	_task = WorkerThreadPool.add_task(_run.bind(_take_next()), false, "matgraph")
	# Godot crashes if it ends with a task of a script's that nothing has waited for. Binding
	# itself keeps it alive until then, even if its owner goes.
	tree.root.tree_exiting.connect(_abandon.bind(self))
	tree.process_frame.connect(_poll.bind(self))


func _take_next() -> Callable:
	var work := _next
	_next = Callable()
	return work


func _run(work: Callable) -> void:
	_result = work.call()


func _poll(_job: RefCounted) -> void:
	if _task >= 0 and WorkerThreadPool.is_task_completed(_task):
		finished.emit(_join())
		_advance()


func _abandon(_job: RefCounted) -> void:
	_join()


func _join() -> Variant:
	WorkerThreadPool.wait_for_task_completion(_task)
	var tree := Engine.get_main_loop() as SceneTree
	tree.root.tree_exiting.disconnect(_abandon)
	tree.process_frame.disconnect(_poll)
	var result: Variant = _result
	_task = -1
	_result = null
	return result
