"""The script format of later ports: `key:`, `decomp:` and `reasmb:` lines."""
