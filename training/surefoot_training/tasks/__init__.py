"""The task, as tensor code over a batch of robots."""
