extends RefCounted
## Puts the summary of a [SetpieceAudit] into words, for the dock and for the command line.


static func lines(summary: Dictionary) -> PackedStringArray:
	var said := PackedStringArray(["%.0f m² of floor can be reached." % summary.area])
	if not summary.has_exit:
		said.append("The scene has no exit, so there is no route to play.")
	elif not summary.completable:
		said.append("No route leads to the exit.")
	elif summary.played:
		var figures := [summary.route_length, summary.play_time]
		said.append("The route is %.0f m long, and a bot played it in %.0f s." % figures)
	else:
		said.append("The route is %.0f m long, and a bot could not finish it." % summary.route_length)
	var walls := [summary.vaultable_walls, summary.near_misses]
	said.append("Walls that can be vaulted: %d. Walls that nearly can: %d." % walls)
	return said
