"""Who meets whom. Each kind of matching turns waiting people into casts."""
