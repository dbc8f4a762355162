"""Writes a rosbag2 MCAP bag that is whole after every flush, so that it opens however its writer ends."""

import contextlib
import io
import os
import shutil
import struct
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from mcap.writer import Writer

from surefoot.bags.destination import KEEP_FREE_MB, check_folder
from surefoot.bags.topics import LATCHED, POLICIES_FOLDER, TYPES, typestore
from surefoot.policy.bundle import CHECKS_FILE, SPEC_FILE, BundleFiles

# MCAP's records DataEnd and Footer, with no summary, and its magic.
_TAIL = struct.pack("<BQIBQQQI", 0x0F, 4, 0, 0x02, 20, 0, 0, 0) + b"\x89MCAP0\r\n"
_PRIVATE_RECORD = struct.Struct("<BQ")


@cache
def _qos(latched: bool) -> str:
    """In the form that Humble and Jazzy both read."""
    never = {"sec": 9223372036, "nsec": 854775807}
    times = {name: dict(never) for name in ("deadline", "lifespan", "liveliness_lease_duration")}
    numbers = {"history": 1, "depth": 10, "reliability": 1, "durability": 1 if latched else 2, "liveliness": 1}
    return yaml.safe_dump([numbers | times | {"avoid_ros_namespace_conventions": False}])


class _WholeFile(io.BytesIO):
    """Collects MCAP records. Each commit adds them to a file that has a valid end before, during and after."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path, self.size = path, 0
        self._partial = path.with_name(f".{path.stem}.partial")  # an empty file is no MCAP
        self.descriptor = os.open(self._partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)

    def tell(self) -> int:
        return self.size + super().tell()

    def _put(self, data: bytes, offset: int) -> None:
        while data:
            written = os.pwrite(self.descriptor, data, offset)
            data, offset = data[written:], offset + written

    def commit(self, is_last: bool = False) -> None:
        data, start, head = self.getvalue(), self.size, _PRIVATE_RECORD.size
        try:
            if is_last:
                self._put(data, start)
            elif data:
                # Readers skip a private record, which hides the new ones until they are all there.
                self._put(_TAIL, start + len(data))
                self._put(_PRIVATE_RECORD.pack(0x80, len(data) - head), start)
                self._put(data[head:], start + head)
                self._put(data[:head], start)
        except OSError:
            os.ftruncate(self.descriptor, start and start + len(_TAIL))
            if start:
                self._put(_TAIL, start)
            raise
        if not start:
            self._partial.rename(self.path)
        self.size += len(data)
        self.seek(0)
        self.truncate()


class BagWriter:
    """It stops for good when the disk is nearly full or fails. `stopped` then says why, and messages are counted."""

    def __init__(
        self, folder: Path, namespace: str = "/", split_mb: float = 512, keep_free_mb: int = KEEP_FREE_MB
    ) -> None:
        check_folder(folder, keep_free_mb)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.stopped, self.dropped = folder, "", 0
        self._prefix, self._split, self._keep_free = namespace.rstrip("/"), split_mb * 1e6, keep_free_mb * 10**6
        self._counts: Counter[str] = Counter()
        self._files: list[dict[str, Any]] = []
        self._latched: dict[str, bytes] = {}
        self._unflushed = self._newest_ns = self._closed_bytes = 0
        self._file: _WholeFile | None = None
        self._syncer = ThreadPoolExecutor(1)
        self._syncing: Future[None] = self._syncer.submit(lambda: None)

    @property
    def size_mb(self) -> float:
        return (self._closed_bytes + (self._file.size if self._file else 0)) / 1e6

    def _open(self, time_ns: int) -> None:
        """Each file begins with the latched messages, so that it can be read alone."""
        self._file = _WholeFile(self.folder / f"{self.folder.name}_{len(self._files)}.mcap")
        self._files.append({"path": self._file.path.name, "first": time_ns, "last": time_ns, "count": 0})
        self._mcap = Writer(self._file, chunk_size=4 << 20)
        self._mcap.start("ros2", "surefoot")
        self._channels: dict[str, int] = {}
        self._schemas: dict[str, int] = {}
        for topic, data in self._latched.items():
            self.write(topic, time_ns, data)

    def _channel(self, topic: str) -> int:
        if topic not in self._channels:
            if (kind := TYPES[topic]) not in self._schemas:
                definition = typestore().generate_msgdef(kind, ros_version=2)[0]
                self._schemas[kind] = self._mcap.register_schema(kind, "ros2msg", definition.encode())
            qos = {"offered_qos_profiles": _qos(topic in LATCHED)}
            self._channels[topic] = self._mcap.register_channel(
                f"{self._prefix}/{topic}", "cdr", self._schemas[kind], qos
            )
        return self._channels[topic]

    def write(self, topic: str, time_ns: int, data: bytes) -> None:
        """Times never go back in a bag, even if the wall clock does."""
        self._newest_ns = time_ns = max(time_ns, self._newest_ns)
        if not (self._file or self.stopped):
            with self._stopping_on_failure():
                self._open(time_ns)
        if self.stopped:
            self.dropped += 1
            return
        self._mcap.add_message(self._channel(topic), time_ns, data, time_ns)
        self._files[-1]["last"] = time_ns
        self._files[-1]["count"] += 1
        self._counts[topic] += 1
        self._unflushed += 1
        if topic in LATCHED:
            self._latched[topic] = data

    def keep_policy(self, files: BundleFiles) -> None:
        """A copy, so that the bag replays on another machine and after the bundle has changed."""
        folder = self.folder / POLICIES_FOLDER / files.hash
        if not (self.stopped or folder.exists()):
            with self._stopping_on_failure():
                (partial := folder.with_suffix(".partial")).mkdir(parents=True)
                for name in (SPEC_FILE, CHECKS_FILE, *(f"{model}.onnx" for model in files.models)):
                    shutil.copyfile(files.path / name, partial / name)
                partial.rename(folder)

    @contextlib.contextmanager
    def _stopping_on_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.stopped, self.dropped = f"cannot write to {self.folder}: {error.strerror}", self._unflushed

    def _commit(self, file: _WholeFile) -> None:
        self._mcap.flush()
        file.commit()
        self._unflushed = 0
        self._describe()

    def flush(self) -> None:
        if self.stopped or not (file := self._file):
            return
        with self._stopping_on_failure():
            self._commit(file)
            if shutil.disk_usage(self.folder).free < self._keep_free:
                self.close()
                self.stopped = f"less than {self._keep_free // 10**6} MB are free on the disk"
            elif file.size > self._split:
                self.close()
            elif self._syncing.done():  # against a power cut. A slow card must not hold up the messages.
                self._syncing = self._syncer.submit(os.fdatasync, file.descriptor)

    def close(self) -> None:
        """Ends the file with its index. A later message begins the next."""
        if self.stopped or not (file := self._file):
            return
        with self._stopping_on_failure():
            self._commit(file)
            self._mcap.finish()
            file.commit(is_last=True)
        self._file, self._closed_bytes = None, self._closed_bytes + file.size
        self._syncer.submit(os.fdatasync, file.descriptor)
        self._syncer.submit(os.close, file.descriptor)

    def _describe(self) -> None:
        def span(first_ns: int, last_ns: int, count: int) -> dict[str, object]:
            times = {
                "starting_time": {"nanoseconds_since_epoch": first_ns},
                "duration": {"nanoseconds": last_ns - first_ns},
            }
            return times | {"message_count": count}

        topics = [
            {
                "topic_metadata": {
                    "name": f"{self._prefix}/{topic}",
                    "type": TYPES[topic],
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _qos(topic in LATCHED),
                },
                "message_count": count,
            }
            for topic, count in self._counts.items()
        ]
        information = {
            "version": 5,
            "storage_identifier": "mcap",
            **span(self._files[0]["first"], self._newest_ns, self._counts.total()),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [file["path"] for file in self._files],
            "files": [
                {"path": file["path"]} | span(file["first"], file["last"], file["count"]) for file in self._files
            ],
        }
        partial = self.folder / ".metadata.partial"
        partial.write_text(yaml.dump({"rosbag2_bagfile_information": information}, Dumper=yaml.CSafeDumper), "utf-8")
        partial.replace(self.folder / "metadata.yaml")
