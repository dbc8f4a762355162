"""Runs a bag's sensor messages through the control loop, and compares the targets with those that were recorded."""

from collections import OrderedDict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from surefoot import unpacking
from surefoot.bags.loader import DEPTH_TOPICS
from surefoot.bags.reader import Bag
from surefoot.bags.recording import Recording
from surefoot.bags.topics import RAW_DEPTH, key_of
from surefoot.control.loop import ControlLoop, Swap
from surefoot.control.status import Mode
from surefoot.control.trace import Tick
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.perception.depth import DepthFrame, Intrinsics, policy_intrinsics, preparer_for
from surefoot.policy.bundle import Bundle
from surefoot.robots.state import JointTargets

TOLERANCE = 1e-5
_LOOK_AHEAD = 50  # ticks. A tick may be logged before a frame that it used.
_KEPT_FRAMES = 600
_SHOWN = 5
_INFO = "camera/depth/camera_info"
Arrays = dict[str, Array]


class Frames:
    """A bag's recent depth images, as any policy needs them."""

    def __init__(self, recording: Recording, wants_raw: bool) -> None:
        choices = (RAW_DEPTH, *DEPTH_TOPICS) if wants_raw else DEPTH_TOPICS
        usable = recording.topics - (set() if _INFO in recording.topics else {RAW_DEPTH})
        self.topic = next((topic for topic in choices if topic in usable), "")
        self.topics = [self.topic, _INFO] if self.topic == RAW_DEPTH else [self.topic]
        self._recording = recording
        self._camera: Intrinsics | None = None
        self._kept: OrderedDict[tuple[int, str], DepthFrame] = OrderedDict()

    def add(self, topic: str, message: Any) -> float | None:
        """Returns the image's stamp, if it is one."""
        if topic == _INFO:
            self._camera = unpacking.unpack_camera_info(message)
            return None
        if topic == "depth/frames":
            _, policy, frame = unpacking.unpack_frame(message)
        else:
            policy, frame = (
                "",
                DepthFrame(unpacking.seconds_of(message.header.stamp), unpacking.unpack_image(message), 1),
            )
        self._kept[key_of(frame.time_s), policy] = frame
        if len(self._kept) > _KEPT_FRAMES:
            self._kept.popitem(last=False)
        return frame.time_s

    def get(self, stamp_s: float, made_for: str, bundle: Bundle) -> DepthFrame | None:
        frame = self._kept.get((key_of(stamp_s), made_for if self.topic == "depth/frames" else ""))
        if not (frame and frame.image.size and (camera := bundle.spec.camera)):
            return None
        if self.topic == RAW_DEPTH:
            rpy_error = self._recording.camera_rpy_error_rad
            return preparer_for(camera, self._camera, rpy_error)(stamp_s, frame.image) if self._camera else None
        if made_for == bundle.hash:
            return frame
        maker = self._recording.bundle(made_for)
        if frame.depth_m is None or not (maker and maker.spec.camera):
            raise SurefootError(f"{bundle.spec.name} needs depth images of its own. Record with raw_depth:=true.")
        try:
            return preparer_for(camera, policy_intrinsics(maker.spec.camera))(stamp_s, frame.depth_m)
        except SurefootError:
            raise SurefootError(
                f"{bundle.spec.name} sees more than {maker.spec.name} did. Record with raw_depth:=true."
            ) from None


@dataclass(frozen=True)
class Replay:
    policy: str
    depth_topic: str
    is_exact: bool  # whether the bag says which inputs each tick used
    targets: Array  # (rows, joints), with NaN where there was nothing to replay
    skipped: int  # ticks that the policy drove, and whose inputs the bag lacks

    def summary(self, recording: Recording) -> dict[str, object]:
        """An action's error is that of its target, over the recorded policy's action scale."""
        names, apart = recording.robot.joint_names, np.abs(self.targets - recording.asked[:, 0])
        if not (compared := np.isfinite(apart).all(axis=1)).any():
            raise SurefootError(f"{recording.name} has no tick to compare: no policy drove, or inputs are missing")
        scale = np.ones_like(apart)
        for index, (row, policy) in enumerate(recording.policies):
            for joint in policy.bundle.spec.joints if policy.bundle else ():
                scale[row if index else 0 :, names.index(joint.name)] = joint.action_scale
        apart, time_s, errors = apart[compared], recording.time_s[compared], (apart / scale)[compared].max(axis=1)
        differs, spread = errors > TOLERANCE, np.sqrt(np.square(apart).mean(axis=0))
        worst_joints = [joint for joint in np.argsort(-spread)[:_SHOWN] if differs.any()]
        seconds = np.split(np.arange(len(errors)), np.flatnonzero(np.diff(time_s // 1)) + 1)
        peaks = sorted((rows[errors[rows].argmax()] for rows in seconds), key=lambda row: -errors[row])[:_SHOWN]
        return {
            "policy": self.policy,
            "inputs": "as each tick used them" if self.is_exact else "paired by time, as the bag has no /policy/ticks",
            "depth": self.depth_topic or None,
            "ticks": int(compared.sum()),
            "skipped_ticks": self.skipped,
            "max_action_error": float(errors.max()),
            "differing_ticks": int(differs.sum()),
            "first_difference_s": round(float(time_s[differs][0]), 2) if differs.any() else None,
            "joints": [{"joint": names[joint], "rms_rad": round(float(spread[joint]), 6)} for joint in worst_joints],
            "moments": [
                {
                    "time_s": round(float(time_s[row]), 2),
                    "joint": names[apart[row].argmax()],
                    "rad": round(float(apart[row].max()), 6),
                }
                for row in peaks
                if differs[row]
            ],
        }


class Replayer:
    def __init__(self, bag: Bag, recording: Recording, other: Bundle | None) -> None:
        if other and other.spec.robot != recording.robot.name:
            raise SurefootError(
                f"{other.spec.name} is for the {other.spec.robot}, and the bag is of a {recording.robot.name}"
            )
        hashes = {policy.hash for _, policy in recording.policies}
        self._bag, self._recording = bag, recording
        self._other = None if other and hashes == {other.hash} else other
        self._frames = Frames(recording, wants_raw=bool(self._other))
        self._rows = {key: row for row, key in enumerate(recording.keys.tolist())}
        self._is_exact = "policy/ticks" in bag.topics
        self._loop: ControlLoop | None = None
        self._in_step, self._number = False, -1
        self._targets = np.full(recording.position.shape, np.nan)
        self._check([self._other] if self._other else [self._bundle(wanted) for wanted in hashes])

    def _bundle(self, wanted: str) -> Bundle:
        if not (bundle := self._bag.bundle(wanted)):
            raise SurefootError(
                f"the recorded policy, with the hash {wanted!r}, cannot be found. Name it with --policy."
            )
        return bundle

    def _check(self, bundles: list[Bundle]) -> None:
        has, robot = self._bag.topics, self._recording.robot
        if not (bundles or self._is_exact):
            raise SurefootError(f"{self._bag.path} does not say which policy ran. Name one with --policy.")
        needs = ["motor_command", "command", *([] if "proprioception" in has else [imu.topic for imu in robot.imus])]
        needs += ["odom" for bundle in bundles if bundle.spec.uses_velocity]
        needs += [self._frames.topic or DEPTH_TOPICS[0] for bundle in bundles if bundle.spec.camera]
        if missing := [topic for topic in needs if topic not in has]:
            raise SurefootError(f"{self._bag.path} cannot be replayed: it has no /{missing[0]}")

    def _recorded_ticks(self) -> Iterator[tuple[int | None, Tick, Arrays]]:
        for topic, _, message in self._bag.messages(["policy/ticks", *self._frames.topics]):
            with self._bag.decoding():
                if topic != "policy/ticks":
                    self._frames.add(topic, message)
                    continue
                stamp, arrays = unpacking.unpack_arrays(message)
                tick = Tick.from_arrays(arrays)
            yield self._rows.get(key_of(unpacking.seconds_of(stamp))), tick, arrays

    def _guessed_ticks(self) -> Iterator[tuple[int | None, Tick, Arrays]]:
        """Each has the command and the estimate of the state before, and the frames that were logged before it."""
        recording, stamps, before = self._recording, [], (np.nan, np.nan)
        for topic, _, message in self._bag.messages(["motor_command", *self._frames.topics]):
            with self._bag.decoding():
                if topic != "motor_command":
                    stamps.append(self._frames.add(topic, message))
                    continue
                answer = unpacking.unpack_motor_command(message, recording.robot)
            if (row := self._rows.get(key_of(now_s := answer.state_time_s))) is not None:
                status, policy = recording.status[row], answer.bundle_hash
                frames = [(policy, stamp_s, stamp_s) for stamp_s in stamps if stamp_s is not None]
                may_walk = status.mode is Mode.RUNNING
                yield row, Tick(row, now_s, status.policy_drives, may_walk, before, before, (policy,), frames), {}
                stamps, before = [], (now_s, now_s)

    def _value(self, table: Array, stamp_s: float) -> Array | None:
        row = None if np.isnan(stamp_s) else self._rows.get(key_of(stamp_s))
        return None if row is None or np.isnan(table[row]).any() else table[row]

    def _feed(self, loop: ControlLoop, tick: Tick) -> bool:
        """Returns whether the bag has all that the tick used."""
        is_whole = tick.number == self._number + 1
        self._number = tick.number
        for give, table, (stamp_s, time_s), matters in (
            (loop.set_command, self._recording.command, tick.command, True),
            (
                loop.set_velocity,
                self._recording.velocity,
                tick.velocity,
                any(r.spec.uses_velocity for r in loop.runners),
            ),
        ):
            if (value := self._value(table, stamp_s)) is not None:
                give(time_s, value)
            elif matters and not np.isnan(stamp_s):
                is_whole = False
        for policy, stamp_s, time_s in tick.frames:
            if not self._other or policy == tick.hashes[0]:
                bundle = self._other or self._bundle(policy)
                if frame := self._frames.get(stamp_s, policy, bundle):
                    loop.add_depth(bundle.hash, replace(frame, time_s=time_s))
                else:
                    is_whole = is_whole and not bundle.spec.camera
        return is_whole

    def _prepare(self, tick: Tick) -> ControlLoop:
        active = self._other or self._bundle(tick.hashes[0])
        if not self._loop or self._loop.runner.bundle.hash != active.hash:
            self._loop, self._in_step = ControlLoop(active), False
        if self._other or len(tick.hashes) == 1:
            self._loop.swap = None
        elif not self._loop.swap or self._loop.swap.runner.bundle.hash != tick.hashes[1]:
            self._loop.swap = Swap(self._bundle(tick.hashes[1]))
        return self._loop

    def _step(self, row: int | None, tick: Tick, arrays: Arrays) -> None:
        loop, recording = self._prepare(tick), self._recording
        is_whole = self._feed(loop, tick)
        if row is None or not (state := replace(recording.state(row), time_s=tick.time_s)).is_valid():
            self._in_step = False
            return
        targets = loop.tick(state, tick.in_control, tick.may_walk).targets
        is_free = self._other or not self._is_exact
        self._in_step = self._in_step and is_whole
        if tick.in_control and (self._in_step or is_free):
            self._targets[row] = targets.position
        if is_free and tick.in_control and np.isfinite(recording.asked[row]).all():
            loop.runner.follow(state, JointTargets(*recording.asked[row]))  # the robot did what it was told then
        elif not is_free and not self._in_step and "ramp" in arrays:
            with self._bag.decoding():
                self._in_step = loop.restore(arrays)

    def run(self) -> Replay:
        waiting: deque[tuple[int | None, Tick, Arrays]] = deque()
        driven = 0
        for item in self._recorded_ticks() if self._is_exact else self._guessed_ticks():
            waiting.append(item)
            driven += item[1].in_control
            if len(waiting) > _LOOK_AHEAD:
                self._step(*waiting.popleft())
        for item in waiting:
            self._step(*item)
        names = dict.fromkeys(policy.name for _, policy in self._recording.policies)
        policy = self._other.spec.name if self._other else ", ".join(names)
        skipped = driven - int(np.isfinite(self._targets[:, 0]).sum())
        return Replay(policy, self._frames.topic, self._is_exact, self._targets, skipped)


def replay(bag: Bag, recording: Recording, other: Bundle | None = None) -> Replay:
    return Replayer(bag, recording, other).run()
