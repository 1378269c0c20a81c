# Every word that Setpiece shows. Copy this file, and translate what follows each equals sign.

## The usual prompts. A game's own text is found in the same way: "Pull the lever" is pull-the-lever.

use = Use
look = Look
talk = Talk
search = Search
open = Open
locked = Locked
put-together = Put together

## Hints

turn = Turn
put-back = Put back
next = Next
choose = Choose
answer = Answer
leave = Leave
skip = Skip
pick-a-part = Pick a part
try-a-place = Try a place

## Controls. Any key may be named too, as in key-space = Espace.

control-mouse = Mouse
control-click = Click
control-right-click = Right click
control-middle-click = Middle click
control-mouse-button = Mouse { $number }
control-trigger = Trigger
control-drag = Drag
control-right-drag = Right drag
control-wheel = Wheel
control-arrows = Arrows
control-stick = Stick
control-left-stick = Left stick
control-right-stick = Right stick
control-d-pad = D-pad

## Captions

sound-close = close
sound-near = near
sound-far = far
sound-above = { $distance }, above
sound-below = { $distance }, below

## The map

map-hint = { $key } map
map-storey = Storey { $storey } of { $storeys }
map-none = No map yet
map-off = The map is turned off
map-mode-markers = Map with markers
map-mode-map-only = Map only
map-mode-disabled = Disabled
map-view-first-person = First person
map-palette-blueprint = Blueprint
map-palette-amber = Amber
map-palette-parchment = Parchment
map-palette-colour-safe = Colour-safe
map-pan = pan
map-tumble = tumble
map-zoom = zoom
map-height = height
map-recentre = re-centre
map-first-person = first person
map-palette = palette
map-mode = mode
map-close = close
map-key = { $key } key
map-needs-key = needs { $key } key
map-exit = exit
map-legend-storey = Storey { $storey }
map-legend-explored = Explored
map-legend-revealed = Not explored
map-legend-water = Water
map-legend-hazard = Danger
map-legend-objective = Objective
map-legend-exit = Exit
map-legend-start = Start
map-legend-key = Key
map-legend-door = Locked door
map-legend-note = Note
map-legend-pickup = Item
map-legend-secret = Secret
map-legend-teleporter = Teleporter
map-legend-lift = Lift
