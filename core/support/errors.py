"""The one exception whose message is meant for users."""


class HardbarsError(Exception):
    """Carries a sentence that names what failed and why, fit to show as it is."""
