"""Receives segments and advantages from the engine, and returns losses and checkpoints."""
