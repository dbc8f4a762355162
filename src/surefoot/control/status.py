"""What the supervisor is doing."""

from dataclasses import dataclass
from enum import Enum

# The reasons that are no fault.
STOP_ASKED, SIT_ASKED = "the operator asked for a stop", "the operator asked it to sit"
CLOSING, POLICY_CLOSING = "the stack is shutting down", "the policy node is shutting down"
REQUESTS = (STOP_ASKED, SIT_ASKED, CLOSING, POLICY_CLOSING)


class Mode(str, Enum):
    PASSIVE = "passive"
    STANDING_UP = "standing_up"
    STANDING = "standing"  # on fixed targets, so a humanoid still needs its hoist
    RUNNING = "running"
    STOPPING = "stopping"  # still balancing, at zero command, until it is armed again
    SITTING_DOWN = "sitting_down"
    DAMPING = "damping"


@dataclass(frozen=True)
class Status:
    mode: Mode = Mode.PASSIVE
    reason: str = ""
    on_fallback: bool = False

    @property
    def upright(self) -> bool:
        return self.mode in (Mode.RUNNING, Mode.STOPPING)

    @property
    def at_rest(self) -> bool:
        return self.mode in (Mode.PASSIVE, Mode.DAMPING)

    def needs_no_hoist(self, stands_unaided: bool) -> bool:
        return self.upright or (stands_unaided and not self.at_rest)

    @property
    def policy_drives(self) -> bool:
        return self.upright and not self.on_fallback

    def describe(self) -> str:
        text = self.mode.value.replace("_", " ") + (" on the fallback policy" if self.on_fallback else "")
        return f"{text}: {self.reason}" if self.reason else text
