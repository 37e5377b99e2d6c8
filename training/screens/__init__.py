"""Draws labelled interface pages, and trains the screen model and the icon namer on them."""
