"""A simulated robot that speaks Unitree's protocol, for rehearsals and tests."""
