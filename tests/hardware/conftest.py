import pytest


@pytest.fixture
def rehearse(tmp_path):
    from tests.hardware.rehearsal import Rehearsal

    rehearsals = []

    def start(**world):
        rehearsals.append(Rehearsal(tmp_path / "launch.log", **world))
        return rehearsals[-1]

    yield start
    for rehearsal in rehearsals:
        assert not rehearsal.close()
        assert "Traceback" not in rehearsal.log
        assert rehearsal.robot.get("dropped", 0) == 0
