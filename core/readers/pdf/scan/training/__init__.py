"""Training for the detector. It needs PyTorch, and nothing else in Hardbars imports it."""
