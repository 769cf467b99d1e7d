## Loads each texture that is named after `--`, and writes what Godot holds of it to textures.json:
## whether it has mipmaps, and the red of its first row.
extends SceneTree


func _initialize() -> void:
	var found := {}
	for file in OS.get_cmdline_user_args():
		var texture: Texture2D = load("res://" + file)
		var image := texture.get_image()
		var row := []
		for x in image.get_width():
			row.append(image.get_pixel(x, 0).r)
		found[file] = {"mipmaps": image.has_mipmaps(), "row": row}
	FileAccess.open("res://textures.json", FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()
