"""The rooms, textures and sounds of the game."""
