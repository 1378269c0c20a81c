extends CharacterBody3D
## A body with a controller of its own, which runs a lap and vaults whatever is in its way.

const SPEED := 4.5
## How near a corner of the lap it comes before it makes for the next, in metres.
const NEAR := 0.6
const TURN_RATE := 10.0
const BLEND_SECONDS := 0.15

## The corners of its lap, in the world.
@export var lap: PackedVector3Array

var _corner := 0

@onready var _vault: SetpieceVault = $Vault
@onready var _animations: AnimationPlayer = $Model/AnimationPlayer


func _ready() -> void:
	_animations.get_animation(&"run").loop_mode = Animation.LOOP_LINEAR


func _physics_process(delta: float) -> void:
	if _vault.is_vaulting():
		_animations.play(&"fall", BLEND_SECONDS)
		return
	_animations.play(&"run", BLEND_SECONDS)
	var to_corner := (lap[_corner] - global_position).slide(Vector3.UP)
	if to_corner.length() < NEAR:
		_corner = (_corner + 1) % lap.size()
		return
	var direction := to_corner.normalized()
	rotation.y = lerp_angle(rotation.y, atan2(-direction.x, -direction.z), TURN_RATE * delta)
	velocity = direction * SPEED + Vector3.UP * velocity.y + get_gravity() * delta
	if not (is_on_floor() and _vault.try_vault(direction)):
		move_and_slide()
