"""Reads, checks and writes bundles: policy.yaml, the networks, and recorded inputs with their outputs."""

import hashlib
import io
import shutil
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from surefoot.errors import SurefootError, brief
from surefoot.geometry import Array
from surefoot.policy.network import Network, Shapes
from surefoot.policy.spec import PolicySpec
from surefoot.settings import MAX_YAML_BYTES, parse_yaml, read_bytes, unknown, validate
from surefoot.share import share_dir

SPEC_FILE = "policy.yaml"
CHECKS_FILE = "checks.npz"
CARD_FILE = "README.md"
MAX_MODEL_BYTES = 200_000_000
MAX_CHECKS_BYTES = 50_000_000
CHECK_SAMPLES = 3
CHECK_TOLERANCE = 1e-3  # other processors and runtime versions round differently
_FILES = {SPEC_FILE, CHECKS_FILE, CARD_FILE, "policy.onnx", "estimator.onnx"}


def shipped_policies() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted((share_dir() / "policies").glob(f"*/{SPEC_FILE}"))}


def find_bundle(policy: str | Path) -> Path:
    """The folder for a shipped name or a path."""
    shipped = shipped_policies()
    if policy in shipped:
        return shipped[str(policy)]
    if not str(policy).strip():
        raise SurefootError("no policy is named. Give a shipped name or a bundle's folder.")
    try:
        path = Path(policy).expanduser().resolve()
        if (path / SPEC_FILE).exists():
            return path
        if path.name == SPEC_FILE and path.exists():
            return path.parent
        if path.exists():
            raise SurefootError(
                f"{policy} is not a bundle: it has no {SPEC_FILE}. `surefoot import` converts other projects' exports."
            )
    except (OSError, ValueError, RuntimeError) as error:
        raise SurefootError(f"cannot read the policy: {brief(error)}") from None
    raise SurefootError(f"{policy} does not exist" if "/" in str(policy) else unknown("policy", str(policy), shipped))


def interfaces(spec: PolicySpec) -> dict[str, tuple[Shapes, Shapes]]:
    """The inputs and outputs of each network."""
    inputs: dict[str, tuple[int, ...]] = {"observation": (1, spec.size(spec.observations))}
    if spec.camera:
        inputs["depth"] = (1, spec.camera.frames, *spec.camera.shape)
    inputs |= {state.name: state.shape for state in spec.recurrent}
    outputs = {"action": (1, len(spec.joints)), **{f"next_{state.name}": state.shape for state in spec.recurrent}}
    result: dict[str, tuple[Shapes, Shapes]] = {"policy": (inputs, outputs)}
    if spec.estimator:
        observation = {"observation": (1, spec.size(spec.estimator.observations))}
        result["estimator"] = observation, {"velocity": (1, 3), "variance": (1, 3)}
    return result


@dataclass(frozen=True)
class BundleFiles:
    """A bundle's contents, read once so that the hash describes exactly what runs."""

    path: Path
    spec: PolicySpec
    models: dict[str, bytes]
    hash: str

    @classmethod
    def read(cls, policy: str | Path) -> "BundleFiles":
        path = find_bundle(policy)
        spec = validate(
            PolicySpec, parse_yaml(read_bytes(path / SPEC_FILE, MAX_YAML_BYTES), path / SPEC_FILE), path / SPEC_FILE
        )
        models = {name: read_bytes(path / f"{name}.onnx", MAX_MODEL_BYTES) for name in interfaces(spec)}
        # Of the meaning and not the text, so that line ends and notes do not change a bundle's identity.
        digest = hashlib.sha256(spec.model_dump_json(exclude={"provenance"}, exclude_defaults=True).encode())
        for model in models.values():
            digest.update(model)
        return cls(path, spec, models, digest.hexdigest()[:16])

    def network(self, name: str) -> Network:
        """Loads one network, and checks that it still gives the outputs that were recorded."""
        source = self.path / f"{name}.onnx"
        network = Network(self.models[name], source, *interfaces(self.spec)[name])
        recorded = self._recorded(name, {**network.inputs, **network.outputs})
        for sample in range(CHECK_SAMPLES):
            results = network.probe({key: recorded[key][sample] for key in network.inputs})
            for key, value in results.items():
                if not np.allclose(value, recorded[key][sample], CHECK_TOLERANCE, CHECK_TOLERANCE):
                    raise SurefootError(
                        f"{source} does not give the {key} recorded in {CHECKS_FILE}, so one of them is damaged "
                        "or was replaced. Import or export the policy again."
                    )
        return network

    def _recorded(self, name: str, shapes: Shapes) -> dict[str, Array]:
        path = self.path / CHECKS_FILE
        try:
            with np.lib.npyio.NpzFile(io.BytesIO(read_bytes(path, MAX_CHECKS_BYTES)), allow_pickle=False) as arrays:
                assert arrays.zip is not None
                if sum(member.file_size for member in arrays.zip.infolist()) > MAX_CHECKS_BYTES:
                    raise SurefootError(f"{path} unpacks to more than {MAX_CHECKS_BYTES / 1e6:g} MB")
                return {
                    key: arrays[f"{name}.{key}"].astype(np.float32).reshape(CHECK_SAMPLES, *shape)
                    for key, shape in shapes.items()
                }
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError, MemoryError) as error:
            raise SurefootError(f"{path} is damaged or belongs to another policy: {brief(error)}") from None


@dataclass(frozen=True)
class Bundle:
    """A policy that is loaded and checked."""

    path: Path
    spec: PolicySpec
    hash: str
    policy: Network
    estimator: Network | None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process loads it for itself."""
        return load_bundle, (self.path,)


def load_bundle(policy: str | Path) -> Bundle:
    files = BundleFiles.read(policy)
    estimator = files.network("estimator") if files.spec.estimator else None
    return Bundle(files.path, files.spec, files.hash, files.network("policy"), estimator)


def check_destination(out: Path, replace: bool) -> None:
    """Raises unless a bundle can be written to `out` without losing anything."""
    if not out.exists() or (out.is_dir() and not any(out.iterdir())):
        return
    if not (out / SPEC_FILE).is_file() or {entry.name for entry in out.iterdir()} - _FILES:
        raise SurefootError(f"{out} already exists and holds more than a bundle. Choose another --out.")
    if not replace:
        raise SurefootError(f"{out} already holds a bundle. Choose another --out, or add --force to replace it.")


def write_bundle(out: Path, spec: PolicySpec, models: Mapping[str, bytes], replace: bool = False) -> Bundle:
    """Writes a whole bundle or nothing. Writing the same bundle again is harmless, and allowed."""
    rng = np.random.default_rng(0)
    checks: dict[str, Any] = {}
    for name, (inputs, outputs) in interfaces(spec).items():
        network = Network(models[name], f"the {name} network", inputs, outputs)
        samples = [
            {
                key: rng.uniform(-0.3, 0.3, shape).astype(np.float32) + 0.5 * (key == "depth")
                for key, shape in inputs.items()
            }
            for _ in range(CHECK_SAMPLES)
        ]
        samples = [sample | network.probe(sample) for sample in samples]
        checks |= {f"{name}.{key}": np.stack([sample[key] for sample in samples]) for key in samples[0]}
    text = yaml.safe_dump(
        spec.model_dump(mode="json", exclude_none=True), sort_keys=False, default_flow_style=None, width=120
    )
    files = {SPEC_FILE: text.encode(), **{f"{name}.onnx": model for name, model in models.items()}}

    try:
        same = all((out / name).is_file() and (out / name).read_bytes() == data for name, data in files.items())
        check_destination(out, replace or same)
        out = out.resolve()
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".surefoot-") as scratch:
            new = Path(scratch, "new")
            new.mkdir()
            for name, data in files.items():
                (new / name).write_bytes(data)
            np.savez(new / CHECKS_FILE, **checks)
            if (out / CARD_FILE).exists():
                shutil.copy(out / CARD_FILE, new)
            if out.exists():
                out.rename(Path(scratch, "old"))
            new.rename(out)
    except OSError as error:
        raise SurefootError(f"cannot write {out}: {error.strerror}") from None
    return load_bundle(out)


def annotate_bundle(bundle: Bundle, notes: Mapping[str, object]) -> Bundle:
    """Adds to the provenance, which leaves the hash as it is."""
    spec = bundle.spec.model_copy(update={"provenance": {**bundle.spec.provenance, **notes}})
    return write_bundle(bundle.path, spec, BundleFiles.read(bundle.path).models, replace=True)
