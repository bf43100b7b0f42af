"""The main window and the wiring of its parts."""
