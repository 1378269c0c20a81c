extends Node3D
## Connects the demo's nodes to its captions, and shows how a game saves them.

const SAVE_PATH := "user://demo.save"
const CAPTION_SECONDS := 4.0
const WELCOME := "Take the lift to the brass key, and get past the crawler in the kiln hall."

var _caption_tween: Tween

@onready var _player: SetpiecePlayer = $Player
@onready var _crawler: SetpieceCrawler = $Crawler
@onready var _caption: Label = %Caption
@onready var _start: Transform3D = _player.transform


func _ready() -> void:
	_say(WELCOME)
	($Things/Gate as SetpieceThing).locked.connect(_say.bind("The gate needs the brass key.").unbind(1))
	($Things/Key as SetpieceThing).activated.connect(_say.bind("You have the brass key.").unbind(1))
	($Things/Exit as SetpieceThing).activated.connect(_say.bind("You made it out.").unbind(1))
	($Automap as SetpieceAutomap).secret_entered.connect(_say.bind("You found a secret.").unbind(1))
	($Portrait/Gaze as SetpieceGaze).dwelt.connect(_say.bind("The potter, in her red hat."))
	($Puzzle as SetpieceAssembly).finished.connect(_say.bind("The windmill is whole again."))
	($Automap as SetpieceAutomap).baked.connect(_on_map_baked)
	_crawler.caught.connect(_on_caught)
	_player.landed.connect(_on_landed)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	if not key.pressed or key.echo:
		return
	match key.physical_keycode:
		KEY_T:
			_player.third_person = not _player.third_person
		KEY_F5:
			save_game()
		KEY_F9:
			load_game()


func save_game() -> void:
	var file := ConfigFile.new()
	for node in get_tree().get_nodes_in_group(&"saved"):
		file.set_value("nodes", get_path_to(node), node.call(&"save_state"))
	_say("Saved." if file.save(SAVE_PATH) == OK else "The game cannot be saved.")


func load_game() -> void:
	var file := ConfigFile.new()
	if file.load(SAVE_PATH) != OK:
		_say("There is no saved game.")
		return
	for node in get_tree().get_nodes_in_group(&"saved"):
		node.call(&"load_state", file.get_value("nodes", get_path_to(node), {}))
	_say("Loaded.")


func _on_map_baked() -> void:
	print("The map has %.0f m² of floor." % ($Automap as SetpieceAutomap).get_area())


func _on_caught(_prey: Node3D) -> void:
	_say("The crawler got you. Watch it, and it freezes.")
	_player.transform = _start
	_crawler.drive_away(_start.origin, 20.0, 8.0)


## A hard landing is a noise, which the crawler comes to look at.
func _on_landed(speed: float) -> void:
	_crawler.hear(_player.global_position, speed * 2.0, _player)


func _say(text: String) -> void:
	_caption.text = text
	_caption.modulate.a = 1.0
	if _caption_tween:
		_caption_tween.kill()
	_caption_tween = create_tween()
	_caption_tween.tween_property(_caption, "modulate:a", 0.0, 0.5).set_delay(CAPTION_SECONDS)
