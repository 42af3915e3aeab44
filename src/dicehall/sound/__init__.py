"""Synthesis primitives and the audio device."""
