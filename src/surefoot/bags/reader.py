"""Opens a rosbag2 bag, ours or `ros2 bag record`'s, and finds the stack's topics and policies in it."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from rosbags.rosbag2 import Reader

from surefoot.bags.topics import POLICIES_FOLDER, TYPES, typestore
from surefoot.errors import SurefootError, brief
from surefoot.policy.bundle import Bundle, BundleFiles, load_bundle, shipped_policies

STATES = ("joint_states", "proprioception")
_MAGIC = {".mcap": b"\x89MCAP0\r\n", ".db3": b"SQLite format 3"}


def _check_file(path: Path) -> None:
    with path.open("rb") as file:
        if not (start := file.read(16)):
            raise SurefootError(f"{path} is empty")
        if not start.startswith(_MAGIC.get(path.suffix, b"\0" * 17)):
            raise SurefootError(f"{path} is not a ROS 2 bag. Name a bag's folder, or a .mcap or .db3 file.")
        if path.suffix == ".mcap" and (file.seek(-8, 2) < 16 or file.read() != _MAGIC[".mcap"]):
            raise SurefootError(f"{path} is cut short. Copy it again, or save what is there with `mcap recover`.")


def _locate(path: Path) -> Path:
    if not path.exists():
        raise SurefootError(f"{path} does not exist")
    if path.name == "metadata.yaml" or path.suffix == ".zstd":
        path = path.parent
    if not path.is_dir():
        _check_file(path)
        return path
    parts = sorted(part for part in path.iterdir() if part.suffix in _MAGIC)
    if not (path / "metadata.yaml").is_file():
        remedy = f" Name a file in it, such as {parts[0].name}, or run `ros2 bag reindex`." if parts else ""
        raise SurefootError(f"{path} is not a ROS 2 bag: it has no metadata.yaml.{remedy}")
    for part in parts:
        _check_file(part)
    return path


class Bag(ExitStack):
    """Topics go by their names within the namespace."""

    def __init__(self, path: Path, namespace: str | None = None) -> None:
        super().__init__()
        self.path = _locate(path)
        self.folder = self.path if self.path.is_dir() else self.path.parent
        with self.decoding():
            self._reader = self.enter_context(Reader(self.path))
        links = self._reader.connections
        found = {
            link.topic.removesuffix(f"/{name}")
            for link in links
            for name in STATES
            if link.topic.endswith(f"/{name}") and link.msgtype == TYPES[name] and link.msgcount
        }
        prefixes = found if namespace is None else found & {f"/{namespace.strip('/')}".rstrip("/")}
        if len(prefixes) != 1:
            self.close()
            names = ", ".join(repr(prefix or "/") for prefix in sorted(found))
            raise SurefootError(
                f"{path} holds robots in the namespaces {names}. Choose one with --namespace."
                if found
                else f"{path} holds no run of a robot: it has no messages on /joint_states or /proprioception"
            )
        self.namespace = prefix = prefixes.pop() + "/"
        self._links = [
            (name, link)
            for link in links
            if link.topic.startswith(prefix) and link.msgcount
            if TYPES.get(name := link.topic.removeprefix(prefix)) == link.msgtype
        ]
        self.topics = {name for name, _ in self._links}
        self.logged_s = 0.0  # of the message that is being dispatched, from the bag's start
        self._bundles: dict[str, Bundle | None] = {}

    @contextmanager
    def decoding(self) -> Iterator[None]:
        try:
            yield
        except SurefootError as error:
            raise SurefootError(f"{self.path}: {error}") from None
        except Exception as error:  # the storage and compression libraries' errors share no base class
            raise SurefootError(f"{self.path} is damaged or cut short: {brief(error)}") from None

    def count(self, topic: str) -> int:
        return sum(link.msgcount for name, link in self._links if name == topic)

    def raw(self, topics: Collection[str]) -> Iterator[tuple[str, int, bytes]]:
        """The topic, when it was logged in nanoseconds, and the message."""
        wanted = {link.id: (name, link) for name, link in self._links if name in topics}
        with self.decoding():
            for link, time_ns, data in self._reader.messages([link for _, link in wanted.values()]) if wanted else ():
                yield wanted[link.id][0], time_ns, data

    def messages(self, topics: Collection[str]) -> Iterator[tuple[str, int, Any]]:
        deserialise = typestore().deserialize_cdr
        for topic, time_ns, data in self.raw(topics):
            try:
                message = deserialise(data, TYPES[topic])
            except Exception as error:
                raise SurefootError(f"{self.path} has a damaged message on {topic}: {brief(error)}") from None
            yield topic, time_ns, message

    def dispatch(self, handlers: Mapping[str, Callable[[Any], None]]) -> None:
        """Gives each message to its topic's handler, in the order of the log."""
        start_ns = self._reader.start_time
        for topic, time_ns, message in self.messages(handlers):
            self.logged_s = (time_ns - start_ns) * 1e-9
            try:
                handlers[topic](message)
            except (SurefootError, ValueError, KeyError, TypeError, IndexError, OverflowError) as error:
                raise SurefootError(f"{self.path}: /{topic} is not as Surefoot publishes it: {error}") from None

    def offer(self, bundle: Bundle) -> None:
        self._bundles[bundle.hash] = bundle

    def bundle(self, wanted: str, was_at: str = "") -> Bundle | None:
        """The bundle with this hash: the bag's copy, a shipped one, or the one that is still where it was."""
        if wanted not in self._bundles:
            self._bundles[wanted] = None
            own = [self.folder / POLICIES_FOLDER / wanted] if re.fullmatch("[0-9a-f]+", wanted) else []
            for path in (*own, *shipped_policies().values(), Path(was_at)):
                with suppress(SurefootError):
                    if BundleFiles.read(path).hash == wanted:
                        self.offer(load_bundle(path))
                        break
        return self._bundles[wanted]
