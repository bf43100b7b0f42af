"""How hard each bar is, and why."""
