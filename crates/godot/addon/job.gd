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
	_start.call_deferred()


## Whether a result is still to come.
func is_busy() -> bool:
	return _task >= 0 or not _next.is_null()


## Blocks until every result has been given.
func wait() -> void:
	while is_busy():
		_start()
		_finish()


func _start() -> void:
	if _task < 0 and not _next.is_null():
		_result = []
		# Binding itself keeps it alive until the task has been waited for.
		_task = WorkerThreadPool.add_task(_run.bind(_next, _result, self), false, "matgraph")
		_next = Callable()


func _run(work: Callable, result: Array, job: RefCounted) -> void:
	result.append(work.call())
	_on_done.call_deferred(result, job)


func _on_done(result: Array, _job: RefCounted) -> void:
	# `wait` may have taken that result already.
	if is_same(result, _result):
		_finish()
		_start()


func _finish() -> void:
	WorkerThreadPool.wait_for_task_completion(_task)
	var result: Variant = _result.pop_back()
	_task = -1
	_result = null
	finished.emit(result)
