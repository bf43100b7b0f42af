"""The functions of the Python API, which take files and options as users write them."""
