"""`surefoot bench`: our code beside plain implementations of the same work."""
