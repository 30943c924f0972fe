"""The study file: its model, its reader and the presets."""
