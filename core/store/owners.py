"""Whose a stored mark is: a pupil's, named by her id, or one of these two."""

ME = ""  # the user herself
EVERYONE = "*"  # shown beside each player's own
