"""Scenes drawn as images, on the CPU. `painter.Painter` puts the parts together."""
