extends CharacterBody3D
## Moves as Godot's template script does, with `wish` in place of the keys. It knows nothing of Setpiece.

var wish := Vector3.ZERO


func _physics_process(delta):
	if not is_on_floor():
		velocity += get_gravity() * delta
	velocity.x = wish.x
	velocity.z = wish.z
	move_and_slide()
