"""The user's comments and markings on the piece on show."""
