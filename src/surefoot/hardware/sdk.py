"""Checks what Unitree's SDK needs, and starts it on one network interface."""

import importlib
import os
import socket
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from surefoot.errors import SurefootError, brief

CYCLONEDDS = "0.10.2"
_INSTALL = "docs/hardware.md says how to install it."


def check_libraries() -> str:
    """Returns cyclonedds's version. It is checked before it is loaded, since a newer one can crash the robot's."""
    try:
        found = version("cyclonedds")
    except PackageNotFoundError:
        raise SurefootError(f"cyclonedds {CYCLONEDDS} is not installed. {_INSTALL}") from None
    if not found.startswith("0.10."):
        raise SurefootError(
            f"cyclonedds {found} can crash the robot's own programs. Use theirs: pip install cyclonedds=={CYCLONEDDS}"
        )
    if "cyclonedds" in os.environ.get("RMW_IMPLEMENTATION", ""):
        raise SurefootError(
            "Unitree's SDK cannot share a process with ROS on Cyclone DDS. Set RMW_IMPLEMENTATION=rmw_fastrtps_cpp."
        )
    try:
        importlib.import_module("unitree_sdk2py.utils.crc").CRC()
    except Exception as error:  # cyclonedds has its own for a library that it cannot find
        raise SurefootError(f"Unitree's SDK does not load ({brief(error)}). {_INSTALL}") from None
    return found


def check_interface(name: str) -> None:
    names = [found for _, found in socket.if_nameindex()]
    if name not in names:
        problem = f"there is no network interface {name!r}" if name else "no network interface is named"
        raise SurefootError(f"{problem}. Name the one that leads to the robot: {', '.join(names)}.")
    state = Path("/sys/class/net", name, "operstate")
    if state.exists() and state.read_text().strip() == "down":
        raise SurefootError(f"the interface {name} is down. Check its cable, or: sudo ip link set {name} up")


@cache
def connect(interface: str, domain: int) -> Any:
    """A DDS participant in the SDK's domain. A process can join only one."""
    check_libraries()
    check_interface(interface)
    from cyclonedds.domain import DomainParticipant
    from unitree_sdk2py.core.channel import ChannelFactoryInitialize

    try:
        ChannelFactoryInitialize(domain, interface)
    except Exception:  # the SDK raises nothing narrower
        raise SurefootError(f"DDS cannot start on {interface}. Give it an IPv4 address.") from None
    return DomainParticipant(domain)


class Reader:
    """The newest sample that another participant has written. Only what is taken is decoded."""

    def __init__(self, participant: Any, topic: str, kind: type) -> None:
        from cyclonedds.qos import Policy, Qos
        from cyclonedds.sub import DataReader
        from cyclonedds.topic import Topic

        self._kind = kind
        self._reader = DataReader(participant, Topic(participant, topic, kind), Qos(Policy.IgnoreLocal.Participant))

    def take(self) -> Any:
        # A writer that leaves sends a sample of another type.
        return next((sample for sample in self._reader.take(1) if isinstance(sample, self._kind)), None)


def make_writer(participant: Any, topic: str, kind: type) -> Any:
    from cyclonedds.pub import DataWriter
    from cyclonedds.topic import Topic

    return DataWriter(participant, Topic(participant, topic, kind))


def new_message(family: str, name: str) -> Any:
    """A zeroed message of `unitree_hg` or `unitree_go`."""
    return getattr(importlib.import_module("unitree_sdk2py.idl.default"), f"unitree_{family}_msg_dds__{name}_")()


def message_type(family: str, name: str) -> type:
    kind: type = getattr(importlib.import_module(f"unitree_sdk2py.idl.unitree_{family}.msg.dds_"), f"{name}_")
    return kind
