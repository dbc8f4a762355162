"""Reference motions for the motion prior: users' files, and our own planned gaits."""
