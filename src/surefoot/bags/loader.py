"""Reads a bag into a `Recording`. Images and observations are sampled, so that memory stays small."""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from multiprocessing import get_context
from typing import Any, Generic, TypeVar

import numpy as np

from surefoot import unpacking
from surefoot.bags.reader import Bag
from surefoot.bags.recording import Picture, Policy, Recording
from surefoot.bags.series import Series, StampedTopics, nearest, read_stamped
from surefoot.bags.topics import RAW_DEPTH, key_of
from surefoot.control.status import Mode, Status
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.hardware.survey import plain_camera
from surefoot.perception.depth import MIN_VALID_FRACTION, DepthFrame, Intrinsics, preparer_for
from surefoot.robots import ROBOTS, Robot
from surefoot.robots.state import TICK_S
from surefoot.robots.urdf import read_urdf

MAX_HOURS = 4
DEPTH_TOPICS = ("depth/frames", RAW_DEPTH, "depth/policy_image")
FIGURES = ("hottest_casing_c", "hottest_winding_c")
_OBSERVATIONS = 6000
_STATES_FOR_TWO_CORES = 6000  # fewer do not repay a second process's start
_SIMULATED_S = 1e6  # a simulated clock starts at zero
T = TypeVar("T")


class Sample(Generic[T]):
    """Evenly spaced items of a stream of any length: up to `limit`, and at least half as many."""

    def __init__(self, limit: int) -> None:
        self.items: list[T] = []
        self._limit, self._every, self._seen = limit, 1, 0

    def offer(self, make: Callable[[], T]) -> None:
        if self._seen % self._every == 0:
            self.items.append(make())
            if len(self.items) > self._limit:
                self.items, self._every = self.items[::2], 2 * self._every
        self._seen += 1


def _first(bag: Bag, topic: str) -> Any:
    return next((message for _, _, message in bag.messages([topic])), None)


def _names(message: Any) -> set[str]:
    """A state's joints, or its robot."""
    return {*message.name} if hasattr(message, "name") else {dimension.label for dimension in message.layout.dim}


def _named_robots(bag: Bag) -> Iterator[str]:
    """What the bag's other topics say of its robot."""
    if state := _first(bag, "proprioception"):
        yield from _names(state)
    if description := _first(bag, "robot_description"):
        yield from (
            name for name, robot in ROBOTS.items() if f'name="{read_urdf(robot).get("name")}"' in description.data
        )
    if used := _first(bag, "policy/bundles"):
        with bag.decoding():
            bundles = [bag.bundle(str(item["hash"]), str(item["path"])) for item in json.loads(used.data)]
        yield from (bundle.spec.robot for bundle in bundles if bundle)


def _find_robot(bag: Bag, topic: str) -> Robot:
    """Quadrupeds share their joints' names. With nothing else to go by, it is the first, which has a driver."""
    names = _names(state) if (state := _first(bag, topic)) else set()
    fitting = {name: robot for name, robot in ROBOTS.items() if name in names or names >= {*robot.joint_names}}
    if not fitting:
        raise SurefootError(f"{bag.path} is of another robot: /{topic} has the joints of none of {', '.join(ROBOTS)}")
    said = _named_robots(bag) if len(fitting) > 1 else ()
    return next(fitting[name] for name in chain(said, fitting) if name in fitting)


class Loader:
    def __init__(self, bag: Bag, pictures: int) -> None:
        self._bag, has = bag, bag.topics
        whole = {"joint_states", "imu/data"} <= has
        self._source = "joint_states" if whole or "proprioception" not in has else "proprioception"
        self._robot = _find_robot(bag, self._source)
        self._series: dict[str, Series] = defaultdict(Series)
        self._row = -1  # of the last state. A message with no stamp is placed by the order of the log.
        self._orders: dict[tuple[str, ...], Array] = {}
        self._pictures: Sample[tuple[int, str, DepthFrame]] = Sample(pictures)
        self._observations: Sample[tuple[int, str, Array]] = Sample(_OBSERVATIONS)
        self._statuses: list[tuple[int, Status]] = []
        self._policies: list[tuple[int, Policy]] = []
        self._notices: list[tuple[int, str, str]] = []
        self._said: dict[str, str] = {}
        self._figures: dict[str, list[tuple[int, float]]] = defaultdict(list)
        self._camera: Intrinsics | None = None
        self._rpy_error, self._is_dry = (0.0, 0.0, 0.0), False
        depth = next((topic for topic in DEPTH_TOPICS if topic in has), DEPTH_TOPICS[0])
        self._handlers: dict[str, Callable[[Any], None]] = {
            "joint_states": self._on_joints,
            self._source: self._on_joints if self._source == "joint_states" else self._on_state,
            "policy/ticks": self._on_tick,
            "policy/bundles": self._on_bundles,
            "supervisor/status": self._on_status,
            "guard/status": lambda message: self._note("guard", json.loads(message.data)["obstacle"]),
            "depth/calibration": self._on_calibration,
            "diagnostics": self._on_diagnostics,
            depth: dict(zip(DEPTH_TOPICS, (self._on_frame, self._on_raw, self._on_image), strict=True))[depth],
            **({"camera/depth/camera_info": self._on_camera} if depth == RAW_DEPTH else {}),
        }

    def read(self) -> Recording:
        bag, states = self._bag, self._bag.count(self._source)
        if states > MAX_HOURS * 3600 / TICK_S:
            raise SurefootError(f"{bag.path} is longer than {MAX_HOURS} hours. Name one of its files.")
        if states < _STATES_FOR_TWO_CORES:
            own = StampedTopics(bag, self._robot)
            bag.dispatch(self._handlers | own.handlers)
            self._series.update(own.series)
        else:
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                stamped = pool.submit(read_stamped, bag.path, bag.namespace, self._robot)
                bag.dispatch(self._handlers)
                self._series.update(stamped.result())
        return self._assemble()

    def _on_joints(self, message: Any) -> None:
        self._row += self._source == "joint_states"
        if (names := tuple(message.name)) not in self._orders:
            self._orders[names] = unpacking.joint_order(message.name, self._robot)
        order = self._orders[names]
        effort = message.effort[order] if len(message.effort) else np.full(len(order), np.nan)
        joints = message.position[order], message.velocity[order], effort
        self._series["joint_states"].add(message.header.stamp, (self._bag.logged_s,), *joints)

    def _on_state(self, message: Any) -> None:
        self._row += 1
        stamp, values = unpacking.unpack_state(message, self._robot)
        self._series["proprioception"].add(stamp, (self._bag.logged_s,), values)

    def _on_tick(self, message: Any) -> None:
        stamp, arrays = unpacking.unpack_arrays(message)
        self._series["policy/ticks"].add(stamp, (arrays["tick"][2],))
        if "observation" in arrays and self._policies:
            row, policy = max(self._row, 0), self._policies[-1][1].hash
            self._observations.offer(lambda: (row, policy, arrays["observation"].astype(np.float32)))

    def _add_frame(self, stamp: Any, policy: str, frame: DepthFrame) -> None:
        self._series["depth"].add(stamp, (self._row + 1, frame.valid_fraction))
        self._pictures.offer(lambda: (key_of(unpacking.seconds_of(stamp)), policy, frame))

    def _on_frame(self, message: Any) -> None:
        stamp, policy, frame = unpacking.unpack_frame(message)
        if frame.image.size and (not self._policies or policy == self._policies[-1][1].hash):
            self._add_frame(stamp, policy, frame)

    def _on_camera(self, message: Any) -> None:
        self._camera = self._camera or unpacking.unpack_camera_info(message)

    def _on_raw(self, message: Any) -> None:
        if self._camera:
            prepare = preparer_for(plain_camera(self._robot), self._camera, self._rpy_error)
            self._add_frame(message.header.stamp, "", prepare(0.0, unpacking.unpack_image(message)))

    def _on_image(self, message: Any) -> None:
        self._add_frame(message.header.stamp, "", DepthFrame(0.0, unpacking.unpack_image(message), math.nan))

    def _on_calibration(self, message: Any) -> None:
        roll, pitch, yaw = map(float, json.loads(message.data)["rpy_error_rad"])
        self._rpy_error = roll, pitch, yaw

    def _on_bundles(self, message: Any) -> None:
        active, *_ = policies = [
            Policy(str(item["name"]), str(item["hash"]), self._bag.bundle(str(item["hash"]), str(item["path"])))
            for item in json.loads(message.data)
        ]
        if not self._policies or self._policies[-1][1].hash != active.hash:
            self._policies.append((self._row + 1, active))
        self._note("policy", f"trying {policies[1].name}" if len(policies) > 1 else "")

    def _on_status(self, message: Any) -> None:
        given = json.loads(message.data)
        status = Status(Mode(given["mode"]), str(given["reason"]), bool(given["on_fallback"]))
        if not self._statuses or self._statuses[-1][1] != status:
            self._statuses.append((self._row + 1, status))

    def _note(self, who: str, text: str) -> None:
        if text and text != self._said.get(who):
            self._notices.append((self._row + 1, who, str(text)))
        self._said[who] = text

    def _on_diagnostics(self, message: Any) -> None:
        for status in message.status:
            values = {item.key: item.value for item in status.values}
            if "mode" not in values or status.message != (self._statuses and self._statuses[-1][1].reason):
                self._note(status.name.rpartition("/")[2], status.message if status.level else "")
            self._is_dry |= values.get("dry_run") == "True"
            for name in values.keys() & FIGURES:
                self._figures[name].append((max(self._row, 0), float(values[name])))

    def _timeline(self, keys: Array) -> Array:
        """The policy's clock is monotonic, so it bridges a step of the wall clock."""
        steps, own = np.diff(keys) * 1e-6, np.diff(self._series["policy/ticks"].at(keys, 1)[:, 0])
        steps = np.where(np.abs(steps - own) > 1, own, steps)
        return np.concatenate([[0], np.where(steps > 0, steps, TICK_S).cumsum()])

    def _states(self, keys: Array) -> tuple[Array, Array, Array]:
        """When each was logged, its values, and the torque."""
        count = len(self._robot.joints)
        joints = self._series.pop("joint_states", Series()).at(keys, 1 + 3 * count)
        if self._source == "proprioception":
            values = self._series["proprioception"].rows(1 + 2 * count + 10 * len(self._robot.imus))
            return values[:, 0], values[:, 1:], joints[:, -count:]
        imus = np.stack([self._series.pop(imu.topic, Series()).at(keys, 10) for imu in self._robot.imus], 1)
        parts = [part.reshape(len(keys), -1) for part in np.split(imus, [4, 7], axis=2)]
        return joints[:, 0].copy(), np.hstack([joints[:, 1:-count], *parts]), joints[:, -count:].copy()

    def _assemble(self) -> Recording:
        series, count = self._series, len(self._robot.joints)
        keys = np.array(series[self._source].keys)
        last = len(keys) - 1
        logged_s, states, torque = self._states(keys)
        asked, held = (
            series.pop(name, Series()).at(keys, 1 + 3 * count) for name in ("motor_command", "motor_targets")
        )
        odometry, (arrivals, validity) = series["odom"].at(keys, 10), series["depth"].rows(2).T
        usable = ~(validity < MIN_VALID_FRACTION)
        newest = np.searchsorted(arrivals[usable], np.arange(len(keys)), "right")
        captures = np.concatenate([[np.nan], np.array(series["depth"].keys)[usable]])
        rows = nearest(keys, np.array([key for key, _, _ in self._pictures.items], np.int64)).tolist()
        return Recording(
            name=self._bag.path.resolve().name,
            robot=self._robot,
            topics=self._bag.topics,
            simulated=bool(keys[0] * 1e-6 < _SIMULATED_S),
            keys=keys,
            time_s=self._timeline(keys),
            states=states,
            torque=torque,
            command=series["command"].at(keys, 3),
            velocity=odometry[:, :3],
            pose=odometry[:, 3:],
            asked=asked[:, 1:].reshape(-1, 3, count),
            held=held[:, 1:].reshape(-1, 3, count),
            latency_s=asked[:, 0] - logged_s,
            depth_age_s=(keys - captures[newest]) * 1e-6,
            frame_rows=arrivals.astype(np.intp).clip(max=last),
            frame_validity=validity,
            pictures=[Picture(row, *item[1:]) for row, item in zip(rows, self._pictures.items, strict=True)],
            observations=self._observations.items,
            statuses=[(min(row, last), status) for row, status in self._statuses],
            policies=[(min(row, last), policy) for row, policy in self._policies],
            notices=[(min(row, last), who, text) for row, who, text in self._notices],
            figures={
                name: (np.array(rows)[:, 0].astype(np.intp), np.array(rows)[:, 1])
                for name, rows in self._figures.items()
            },
            camera_rpy_error_rad=self._rpy_error,
            is_dry=self._is_dry,
        )


def load(bag: Bag, pictures: int = 2500) -> Recording:
    return Loader(bag, pictures).read()
