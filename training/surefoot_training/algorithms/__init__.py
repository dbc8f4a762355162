"""One learner for each kind of stage."""
