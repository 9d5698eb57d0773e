"""A game in progress and the character sheet, whichever way the game is played."""
