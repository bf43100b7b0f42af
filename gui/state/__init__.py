"""The open piece and what the user has done to it, apart from how it is shown."""
