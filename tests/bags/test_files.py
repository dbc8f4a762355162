"""Writing bags, and reading other recorders' and broken ones."""

import csv
import errno
import json
import os
import re
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
import yaml
from mcap.reader import NonSeekingReader, make_reader
from rosbags.rosbag2 import Reader

from surefoot.bags import loader
from surefoot.bags.reader import Bag
from surefoot.bags.topics import RECORDED
from surefoot.bags.writer import BagWriter
from surefoot.errors import SurefootError
from surefoot.stack.arguments import SimArguments
from tests.bags.support import copy, findings, read, replayed, rewrite, with_text
from tests.support import ROOT, assert_short_error, figures, surefoot


def fill(writer, count, size=1000):
    for _ in range(count):
        writer.write("joint_states", 1, os.urandom(size))
    writer.flush()


def count(path):
    """By two libraries, which must agree."""
    with Reader(path) as reader:
        found = sum(1 for _ in reader.messages())
    files = sorted(path.glob("*.mcap"))
    assert found == sum(1 for file in files for _ in NonSeekingReader(str(file)).iter_messages())
    return found


def test_the_bag_is_whole_after_each_flush_and_within_one(tmp_path, monkeypatch):
    writer, seen, pwrite = BagWriter(tmp_path / "bag", keep_free_mb=0), [], os.pwrite
    fill(writer, 10)

    def half_then_look(descriptor, data, offset):
        if len(seen) > 0:  # the first write adds the new end, and the second hides what lies before it
            written = pwrite(descriptor, data[: 6000 if len(data) > 9 else 9], offset)
            seen.append(count(writer.folder))
            return written
        seen.append(10)
        return pwrite(descriptor, data, offset)

    monkeypatch.setattr(os, "pwrite", half_then_look)
    fill(writer, 20)
    assert len(seen) > 5
    assert seen == [10] * (len(seen) - 1) + [30]


def test_it_splits_by_size_and_each_file_stands_alone(g1_bag):
    files = sorted(g1_bag.glob("*.mcap"))
    assert len(files) >= 2
    assert sum(len(read(file)) for file in files) == len(read(g1_bag)) == 450
    for file in files:
        assert file.stat().st_size < 1.8e6
        assert read(file).policies[0][1].name == "g1-hike"
        with file.open("rb") as stream:
            assert make_reader(stream, validate_crcs=True).get_summary().chunk_indexes


def test_a_kill_just_after_a_split_leaves_no_empty_file(tmp_path):
    writer = BagWriter(tmp_path / "bag", split_mb=0.005, keep_free_mb=0)
    fill(writer, 10)
    writer.write("joint_states", 1, b"the next file's first")
    assert count(writer.folder) == 10
    with Bag(writer.folder) as bag:
        assert bag.topics == {"joint_states"}
    writer.flush()
    assert count(writer.folder) == 11


def test_it_stops_before_the_disk_is_full_and_counts_what_it_drops(tmp_path, monkeypatch):
    writer = BagWriter(tmp_path / "bag", keep_free_mb=1)
    fill(writer, 10)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=900_000))
    fill(writer, 5)
    fill(writer, 7)
    assert (writer.stopped, writer.dropped, count(writer.folder)) == ("less than 1 MB are free on the disk", 7, 15)


def test_a_disk_that_fills_at_once_costs_one_flush(tmp_path, monkeypatch):
    writer, pwrite = BagWriter(tmp_path / "bag", keep_free_mb=0), os.pwrite
    fill(writer, 10)

    def full(descriptor, data, offset):
        if len(data) > 100:
            pwrite(descriptor, data[:100], offset)
            raise OSError(errno.ENOSPC, "No space left on device")
        return pwrite(descriptor, data, offset)

    monkeypatch.setattr(os, "pwrite", full)
    fill(writer, 5)
    fill(writer, 7)
    writer.close()
    assert "No space" in writer.stopped
    assert (writer.dropped, count(writer.folder)) == (12, 10)


def test_a_launch_refuses_a_bag_that_it_could_not_write(tmp_path):
    (tmp_path / "kept").write_text("x")
    for arguments, words in (
        ({"record": True, "bag": str(tmp_path)}, "already exists"),
        ({"record": True, "bag": str(tmp_path / "kept/bag")}, "not a folder"),
        ({"record": True, "bag": str(tmp_path / "bag"), "keep_free_mb": 10**12}, "MB are free"),
        ({"bag": str(tmp_path / "bag")}, "need record:=true"),
    ):
        with pytest.raises(SurefootError, match=words):
            SimArguments.parse(arguments)


@pytest.mark.parametrize(
    ("storage", "compression"),
    [("SQLITE3", None), ("SQLITE3", "FILE"), ("SQLITE3", "MESSAGE"), ("MCAP", "FILE"), ("MCAP", "STORAGE")],
)
def test_each_storage_of_ros2_bag_record_gives_the_same(g1_bag, tmp_path, storage, compression):
    bag = rewrite(g1_bag, tmp_path / "other", storage=storage, compression=compression)
    assert findings(bag) == []
    assert replayed(bag) == replayed(g1_bag)


def test_a_long_bag_is_read_on_two_cores_to_the_same_tables_and_a_longer_one_is_refused(g1_bag, tmp_path, monkeypatch):
    bag = rewrite(g1_bag, tmp_path / "named", prefixes=["/lab/g1"])
    expected = read(bag)
    monkeypatch.setattr(loader, "_STATES_FOR_TWO_CORES", 0)
    found = read(bag)
    for name in ("states", "command", "pose", "asked", "held", "latency_s"):
        assert np.isfinite(getattr(found, name)).any()
        np.testing.assert_array_equal(getattr(found, name), getattr(expected, name))
    monkeypatch.setattr(loader, "MAX_HOURS", 0.001)
    with pytest.raises(SurefootError, match="is longer than"):
        read(bag)


def test_joint_states_alone_are_reported(g1_bag, tmp_path):
    bag = rewrite(g1_bag, tmp_path / "bare", set(RECORDED) - {"joint_states"})
    result = figures(surefoot("report", bag, "--json", "--csv", tmp_path / "run.csv"))
    assert (result["findings"], len(result["unchecked"])) == ([], 6)
    assert "Not checked" in (bag / "report.html").read_text()
    assert_short_error(surefoot("replay", bag), "--policy")


def test_an_a1_is_told_from_a_go2_whose_joints_have_the_same_names(record, go2_bag):
    bag = record("a1-nvm", "flat", seconds=4)
    assert (read(bag).robot.name, read(go2_bag).robot.name) == ("a1", "go2")
    assert replayed(bag)["max_action_error"] <= 1e-5


def test_a_namespace_is_found_and_two_must_be_chosen_from(g1_bag, tmp_path):
    assert len(read(rewrite(g1_bag, tmp_path / "one", prefixes=["/lab/g1"]))) == 450
    two = rewrite(g1_bag, tmp_path / "two", prefixes=["", "/b"])
    with pytest.raises(SurefootError, match="'/', '/b'. Choose one with --namespace"):  # noqa: RUF043
        Bag(two)
    assert len(read(two, "b")) == len(read(two, "/")) == 450


def test_a_broken_or_foreign_file_gets_a_clear_message(g1_bag, tmp_path):
    def foreign(_, message):
        message.name = [f"arm_{name}" for name in message.name]

    cut, flipped = copy(g1_bag, tmp_path / "cut"), copy(g1_bag, tmp_path / "flipped")
    os.truncate(cut / "run_1.mcap", 50_000)
    with (flipped / "run_0.mcap").open("r+b") as file:
        file.seek(300_000)
        file.write(b"\xff" * 5000)
    sqlite = rewrite(g1_bag, tmp_path / "sqlite", storage="SQLITE3")
    os.truncate(sqlite / "sqlite.db3", 100_000)
    for name, content in (("empty.mcap", ""), ("notes.mcap", "hello, world"), ("old.bag", "#ROSBAG V2.0")):
        (tmp_path / name).write_text(content)
    rewrite(g1_bag, tmp_path / "arm", edits={"joint_states": foreign})
    rewrite(g1_bag, tmp_path / "stateless", ["joint_states"])
    for name, words in {
        "missing": "does not exist",
        "empty.mcap": "is empty",
        "notes.mcap": "not a ROS 2 bag",
        "old.bag": "not a ROS 2 bag",
        "cut": "no metadata.yaml",
        "cut/copy": "run_1.mcap is cut short",
        "flipped/copy": "damaged",
        "sqlite": "damaged or cut short",
        "arm": "another robot",
        "stateless": "no messages on /joint_states",
    }.items():
        with pytest.raises(SurefootError, match=words):
            read(tmp_path / name)
    assert_short_error(surefoot("report", cut), "cut short")
    assert_short_error(surefoot("report", g1_bag, "--out", g1_bag / "run_0.mcap"), ".html")


def test_text_from_a_bag_stays_text_in_the_csv_and_the_terminal(g1_bag, tmp_path):
    text = '=SUM(A1),"banana"\n\x1b[2J'
    result = surefoot("report", with_text(g1_bag, tmp_path / "bag", text), "--csv", tmp_path / "run.csv")
    assert "\\x1b[2J" in result.stdout
    with (tmp_path / "run.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 450
    assert rows[-1]["reason"] == rows[-1]["policy"] == f"'{text}"


def test_the_rviz_and_foxglove_layouts_show_topics_that_are_recorded():
    rviz, foxglove = ((ROOT / "config" / name).read_text() for name in ("surefoot.rviz", "foxglove.json"))
    assert yaml.safe_load(rviz)["Visualization Manager"]["Global Options"]["Fixed Frame"] == "odom"
    assert set(re.findall(r'"(\w+![\w]+)"', json.dumps(json.loads(foxglove)["layout"]))) == set(
        json.loads(foxglove)["configById"]
    )
    shown = re.findall(r"Value: /([\w/]+)", rviz), re.findall(r'"/([\w/]+)', foxglove)
    assert all(len(topics) > 3 and set(topics) <= set(RECORDED) for topics in shown)
