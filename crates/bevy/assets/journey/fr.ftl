## The game's own words

paused = Pause
resume = Reprendre
save = Sauvegarder
load = Charger
language = Langue
the-game-is-saved = La partie est sauvegardée
there-is-no-saved-game = Aucune partie sauvegardée
that-did-not-work = Cela n'a pas fonctionné
brass = laiton

## The usual prompts

use = Utiliser
look = Regarder
talk = Parler
search = Fouiller
open = Ouvrir
locked = Fermé à clé
put-together = Assembler

## Hints

turn = Tourner
put-back = Reposer
next = Suite
choose = Choisir
answer = Répondre
leave = Partir
skip = Passer
pick-a-part = Choisir une pièce
try-a-place = Essayer un emplacement

## Controls

control-mouse = Souris
control-click = Clic
control-right-click = Clic droit
control-middle-click = Clic du milieu
control-mouse-button = Souris { $number }
control-trigger = Gâchette
control-drag = Glisser
control-right-drag = Glisser avec le clic droit
control-wheel = Molette
control-arrows = Flèches
control-stick = Stick
control-left-stick = Stick gauche
control-right-stick = Stick droit
control-d-pad = Croix directionnelle
key-space = Espace

## Captions

sound-close = tout près
sound-near = à proximité
sound-far = au loin
sound-above = { $distance }, en haut
sound-below = { $distance }, en bas

## The map

map-hint = { $key } carte
map-storey = Étage { $storey } sur { $storeys }
map-none = Pas encore de carte
map-off = La carte est désactivée
map-mode-markers = Carte et repères
map-mode-map-only = Carte seule
map-mode-disabled = Désactivée
map-view-first-person = Vue subjective
map-palette-blueprint = Bleu d'architecte
map-palette-amber = Ambre
map-palette-parchment = Parchemin
map-palette-colour-safe = Pour daltoniens
map-pan = déplacer
map-tumble = pivoter
map-zoom = zoom
map-height = hauteur
map-recentre = recentrer
map-first-person = vue subjective
map-palette = palette
map-mode = mode
map-close = fermer
map-key = clé en { $key }
map-needs-key = il faut la clé en { $key }
map-exit = sortie
