"""What must hold for any input, tried on many that are drawn from fixed seeds."""

import copy
import shutil
from contextlib import suppress

import numpy as np
import pytest
import yaml

from surefoot.control.joystick import load_joystick_map
from surefoot.control.status import Mode
from surefoot.control.supervisor import COMMAND_TIMEOUT_S, STATE_TIMEOUT_S, Supervisor
from surefoot.errors import SurefootError
from surefoot.estimation.ekf import VelocityFilter
from surefoot.geometry import GRAVITY
from surefoot.hardware.calibration import Calibration, load_calibration
from surefoot.policy.bundle import load_bundle
from surefoot.policy.runner import PolicyRunner
from surefoot.robots import G1, ROBOTS
from surefoot.robots.state import TICK_S, JointTargets, MotorCommand
from surefoot.terrain.catalog import DESIGNS, plan_course
from tests.support import CAMERA, ROOT, STILL, make_bundle, make_state
from tests.unit.test_courses import FILE

ODD = [None, True, -1, 0, 7, 10**12, 1e308, -1e-300, float("nan"), float("inf"), "", "x", "0,5", [], [[]], {}, {1: 2}]


def mutated(data, rng):
    """With one value, anywhere in it, replaced or removed."""
    data = node = copy.deepcopy(data)
    while True:
        keys = list(node) if isinstance(node, dict) else range(len(node))
        key = keys[rng.integers(len(keys))]
        if not (node[key] and isinstance(node[key], dict | list) and rng.random() < 0.85):
            break
        node = node[key]
    if rng.random() < 0.15:
        del node[key]
    else:
        node[key] = ODD[rng.integers(len(ODD))]
    return data


def damaged(content, rng):
    at = rng.integers(len(content))
    return content[:at] + rng.bytes(rng.integers(3)) + content[at + rng.integers(4) :] * int(rng.random() < 0.8)


def read_bundle(path):
    bundle = load_bundle(path.parent)
    runner = PolicyRunner(bundle)
    runner.observe(make_state(), STILL, STILL)
    assert np.isfinite(runner.rest.position).all()
    return bundle.hash


def read_course(path):
    course = plan_course(str(path)).build(np.random.default_rng(0), 0.0)
    assert np.isfinite(course.terrain.height_at(np.array(course.route))).all()
    return course.terrain.boxes, course.route


@pytest.fixture(params=["bundle", "course", "joystick", "calibration"])
def reader(request, tmp_path):
    """A good file, and what reads it."""
    path = tmp_path / "file.yaml"
    if request.param == "bundle":
        return make_bundle(tmp_path / "bundle", camera=CAMERA).path / "policy.yaml", read_bundle
    if request.param == "course":
        path.write_text(FILE)
        return path, read_course
    if request.param == "joystick":
        shutil.copy(ROOT / "config/joysticks/xbox.yaml", path)
        return path, lambda path: load_joystick_map(str(path))
    path.write_text(yaml.safe_dump(Calibration(robot="g1").model_dump(mode="json")))
    return path, lambda path: load_calibration(str(path), G1)


def test_a_reader_gives_a_sound_result_or_a_short_error(reader):
    (path, read), rng, errors = reader, np.random.default_rng(0), []
    content = path.read_bytes()
    data = yaml.safe_load(content)
    for attempt in range(120):
        path.write_bytes(yaml.safe_dump(mutated(data, rng)).encode() if attempt % 3 else damaged(content, rng))
        try:
            read(path)
        except SurefootError as error:
            errors.append(str(error))
    assert len(errors) > 40
    assert all(len(error.splitlines()) <= 2 and len(error) < 1200 for error in errors)


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-8", "\r"), ("utf-16", "\r\n")])
def test_a_file_from_another_editor_reads_the_same(reader, encoding, line_end):
    path, read = reader
    expected = read(path)
    path.write_bytes(("# Größe\n" + path.read_text().rstrip()).replace("\n", line_end).encode(encoding))
    assert read(path) == expected


def test_a_file_that_cannot_be_read_the_same_is_told_why(reader):
    path, read = reader
    text = path.read_text()
    for content, cause in ((f"# Größe\n{text}".encode("cp1252"), "Save it as UTF-8"), (f"\t{text}".encode(), "line 1")):
        path.write_bytes(content)
        with pytest.raises(SurefootError, match=cause):
            read(path)


@pytest.mark.parametrize("name", DESIGNS)
def test_any_parameters_give_an_error_or_a_course_with_ground_under_its_route(name):
    rng, values = np.random.default_rng(0), ["0", "1e-9", "0.1", "0.5", "1", "3", "200", "-1", "nan", "x", ""]
    for _ in range(12):
        parameters = [f"{key}={rng.choice(values)}" for key in DESIGNS[name].model_fields if rng.random() < 0.4]
        with suppress(SurefootError):
            course = plan_course(f"{name}:{','.join(parameters)}").build(rng, 0.0)
            assert (course.terrain.height_at(np.array(course.route)) >= course.lowest_z - 1e-6).all(), parameters
            assert min(min(box.half_size_m) for box in course.terrain.boxes) > 0, parameters


@pytest.mark.parametrize("seed", range(5))
def test_the_filter_stays_finite_and_an_update_moves_it_towards_the_measurement_and_no_further(seed):
    rng = np.random.default_rng(seed)
    ekf = VelocityFilter(rng.uniform(-0.3, 0.3, 3))
    for _ in range(400):
        step_s = rng.choice([TICK_S, TICK_S, 0.0, -1.0, 0.09, 1e6])
        ekf.predict(step_s, np.array([0, 0, 1.0]), rng.normal(0, 3, 3), rng.normal((0, 0, GRAVITY), 20))
        before, doubt = ekf.velocity, ekf.variance
        measured, variance = rng.normal(0, 2, 3), 10 ** rng.uniform(-8, 4, 3)
        spoiled = rng.random() < 0.2
        if spoiled:
            variance[rng.integers(3)] = rng.choice([np.nan, np.inf, 0, -1])
        ekf.update(measured, variance)
        share = (ekf.velocity - before) / (measured - before)
        assert (share == 0).all() if spoiled else ((share > -1e-9) & (share < 1 + 1e-9)).all()
        assert ((ekf.variance > 0) & (ekf.variance <= doubt)).all()


@pytest.mark.parametrize("name", ROBOTS)
def test_whatever_happens_the_supervisor_sends_only_safe_targets(name):
    robot, rng, seen = ROBOTS[name], np.random.default_rng(0), set()
    default, limit = robot.joint_values("default_rad"), robot.joint_values("torque_limit_nm")
    for _ in range(12):
        supervisor, state, answered_s, fault, fault_ticks = Supervisor(robot), None, -1.0, "", 0
        for tick in range(1, 350):
            now_s, fault_ticks = tick * TICK_S, fault_ticks - 1
            if fault_ticks <= 0:
                faults = ["no state", "nan state", "tilt", "no answer", "nan answer", "wild answer"]
                fault, fault_ticks = rng.choice(faults) if rng.random() < 0.008 else "", rng.integers(1, 9)
                fault_ticks *= bool(fault)
            follows = supervisor.status.mode is Mode.STANDING_UP and supervisor.sent
            joints = (supervisor.sent.position if follows else default) + rng.normal(0, 0.01, len(default))
            if fault == "nan state":
                supervisor.set_state(make_state(now_s, robot=robot, joint_position=joints * np.nan))
            elif fault != "no state":
                state = make_state(now_s, (0, 1.4 * (fault == "tilt"), 0), robot, joint_position=joints)
                supervisor.set_state(state)
            if fault != "no answer" and state:
                asked = default + {"nan answer": np.nan, "wild answer": 50.0}.get(fault, 0.0)
                targets = JointTargets(asked, np.full(len(default), 80.0), np.full(len(default), 2.0))
                supervisor.set_command(MotorCommand(state.time_s, "hash", targets))
                answered_s = answered_s if fault == "nan answer" else state.time_s
            before = supervisor.status.mode
            request = rng.choice(
                ["", "arm", "stop", "sit", "damp", "release"], p=[0.884, 0.1, 0.004, 0.002, 0.001, 0.009]
            )
            if request:
                getattr(supervisor, request)(*[now_s] * (request == "arm"))
            sent, status = supervisor.step(now_s), supervisor.status
            seen.add(status.mode)

            assert (sent is None) == (status.mode is Mode.PASSIVE)
            if before in (Mode.PASSIVE, Mode.DAMPING) and request != "arm":
                assert status.at_rest
            if status.mode is Mode.RUNNING and before is not Mode.RUNNING:
                assert request == "arm"
            if status.policy_drives:
                assert now_s - answered_s <= COMMAND_TIMEOUT_S
            if sent is None:
                continue
            assert sent.is_finite()
            if request == "damp" or fault == "tilt" or now_s - state.time_s > STATE_TIMEOUT_S:
                assert not sent.kp.any()
            assert (np.abs(sent.kp * (sent.position - state.joint_position)) <= limit + 1e-6).all()
    assert seen >= {Mode.STANDING_UP, Mode.STANDING, Mode.RUNNING, Mode.STOPPING, Mode.DAMPING}
