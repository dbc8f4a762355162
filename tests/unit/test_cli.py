import pytest

from tests.support import assert_short_error, figures, make_bundle, surefoot


def test_import_then_inspect(holosoma_file, tmp_path):
    imported = figures(surefoot("import", holosoma_file, "--out", tmp_path / "b", "--json"))
    assert figures(surefoot("inspect", tmp_path / "b", "--json")) == imported
    assert imported["inputs"] == {"observation": [1, 100]}
    assert "29 driven" in surefoot("inspect", tmp_path / "b").stdout


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("inspect g1-hik", "unknown policy"),
        ("inspect {broken}", "policy.onnx is damaged"),
        ("import {good} --out {good}/again", "holosoma's metadata"),
        ("eval --policy {good} --course gap:width=wide", "width"),
        ("eval --policy {good} --course flat --condition feild", "Did you mean 'field'"),
        ("eval --policy {good} --course flat --trials 0", "--trials"),
        ("eval --policy {good} --course flat --speed 5", "speed must be"),
        ("demo --headless --policy {broken}", "policy.onnx is damaged"),
        ("demo --headless --policy {good} --course moon", "unknown course"),
        ("demo --headless --policy {good} --robot h1", "unknown robot"),
        ("launch sim.launch.py policy:={good} joystick:={pad}", "deadman_button"),
        ("launch sim.launch.py policy:={good} speed:=fast", "speed"),
        ("launch sim.launch.py polcy:={good}", "Did you mean 'policy'"),
        ("launch sim.launch.py policy={good}", "name:=value"),
        ("launch onboard.launch.py robot:=a1 interface:=lo", "simulation only"),
        ("launch stand_in.launch.py robot:=a1", "simulation only"),
        ("doctor --robot a1 --interface lo", "simulation only"),
        ("calibrate --robot a1 --interface lo", "simulation only"),
        ("launch sym.launch.py", "Did you mean 'sim.launch.py'"),
    ],
)
def test_bad_input_gets_a_short_error(tmp_path, command, cause):
    good, broken, pad = (
        make_bundle(tmp_path / "good").path,
        make_bundle(tmp_path / "broken").path,
        tmp_path / "pad.yaml",
    )
    (broken / "policy.onnx").write_text("not a model")
    pad.write_text("deadman_button: LB\nforward: {axis: 1}\nlateral: {axis: 0}\nyaw: {axis: 3}\n")
    if command.startswith(("demo", "launch")):
        pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")
    assert_short_error(surefoot(*command.format(good=good, broken=broken, pad=pad).split()), cause)


def test_bench_compares_one_entry_with_its_baseline(tmp_path):
    pytest.importorskip("surefoot_training")
    (name, figure), *others = figures(surefoot("bench", "--only", "depth", "--json", cwd=tmp_path)).items()
    assert (name, others) == ("depth", [])
    assert figure["ratio"] == pytest.approx(figure["baseline"] / figure["ours"], rel=0.01)
    assert 0 < figure["error_m"] < 0.02
    assert_short_error(surefoot("bench", "--only", "tick_p50", "--hiking", tmp_path / "none"), "--hiking")
