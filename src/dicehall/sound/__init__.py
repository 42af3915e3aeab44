"""Synthesis primitives (`synth`) and the audio device (`speaker`)."""
