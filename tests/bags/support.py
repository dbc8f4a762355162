import json
import shutil

from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer

from surefoot.bags.loader import load
from surefoot.bags.reader import Bag
from surefoot.bags.replay import replay
from surefoot.bags.report.analysis import analyse
from surefoot.bags.topics import typestore
from surefoot.policy.bundle import load_bundle


def read(path, namespace=None):
    with Bag(path, namespace) as bag:
        return load(bag)


def findings(path):
    return analyse(read(path)).findings


def replayed(path, policy=None):
    with Bag(path) as bag:
        other = policy and load_bundle(policy)
        recording = load(bag)
        return replay(bag, recording, other).summary(recording)


def rewrite(source, out, without=(), edits=None, storage="MCAP", compression=None, prefixes=("",)):
    """As another recorder would have written it. An edit changes a message in place, or returns False to lose it."""
    types, writer = typestore(), Writer(out, version=8, storage_plugin=StoragePlugin[storage])
    if compression:
        writer.set_compression(CompressionMode[compression], CompressionFormat.ZSTD)
    with Reader(source) as reader, writer:
        kept = [link for link in reader.connections if link.topic[1:] not in without]
        links = {
            link.topic: [
                writer.add_connection(prefix + link.topic, link.msgtype, typestore=types) for prefix in prefixes
            ]
            for link in kept
        }
        counts = dict.fromkeys(links, -1)
        for link, time_ns, data in reader.messages(kept):
            counts[link.topic] += 1
            if edit := (edits or {}).get(link.topic[1:]):
                message = types.deserialize_cdr(bytearray(data), link.msgtype)
                if edit(counts[link.topic], message) is False:
                    continue
                data = types.serialize_cdr(message, link.msgtype)
            for target in links[link.topic]:
                writer.write(target, time_ns, data)
    return out


def copy(source, tmp_path):
    return shutil.copytree(source, tmp_path / "copy")


def with_text(source, out, text):
    """`text` is the policy's name, and the supervisor's reason."""

    def rename(_, message):
        message.data = json.dumps([policy | {"name": text} for policy in json.loads(message.data)])

    def explain(_, message):
        message.data = json.dumps(json.loads(message.data) | {"reason": text})

    return rewrite(source, out, edits={"policy/bundles": rename, "supervisor/status": explain})
