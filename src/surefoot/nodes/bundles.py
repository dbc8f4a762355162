"""Both sides of a swap's two phases: every node prepares a bundle, then all commit to its hash.

The policy node announces the bundles in use, the active one first. The others load what is new to them, away
from their loops, and answer.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Generic, TypeVar

from surefoot.errors import SurefootError, brief
from surefoot.nodes.base import Announcer, StackNode
from surefoot.policy.bundle import Bundle, BundleFiles

TOPIC = "policy/bundles"
FOLLOWERS = ("depth", "estimator", "supervisor")
T = TypeVar("T")


class BundleLeader:
    def __init__(self, node: StackNode) -> None:
        self._announcer = Announcer(node, TOPIC)
        self._answers: dict[str, dict[str, str]] = {name: {} for name in FOLLOWERS}
        self._changed = threading.Condition()
        for name in FOLLOWERS:
            node.listen(f"{name}/prepared", partial(self._on_answers, name))

    def _on_answers(self, name: str, answers: dict[str, str]) -> None:
        with self._changed:
            self._answers[name] = dict(answers)
            self._changed.notify_all()

    def announce(self, bundles: Sequence[Bundle]) -> None:
        self._announcer.set(
            [
                {
                    "name": bundle.spec.name,
                    "path": str(bundle.path),
                    "hash": bundle.hash,
                    "sees": bool(bundle.spec.camera),
                    "commands": bundle.spec.commands.model_dump(),
                }
                for bundle in bundles
            ]
        )

    def _has_answered(self, name: str, bundle: Bundle) -> bool:
        return bundle.hash in self._answers[name]

    def await_prepared(self, bundle: Bundle, timeout_s: float) -> None:
        with self._changed:
            for name in FOLLOWERS:
                if not self._changed.wait_for(partial(self._has_answered, name, bundle), timeout_s):
                    raise SurefootError(f"the {name} node did not answer")
                if problem := self._answers[name][bundle.hash]:
                    raise SurefootError(f"the {name} node refuses it: {problem}")


class BundleFollower(Generic[T]):
    """`prepared` maps each hash to what `prepare` made of that bundle."""

    def __init__(self, node: StackNode, name: str, prepare: Callable[[BundleFiles], T]) -> None:
        self.prepared: dict[str, T] = {}
        self.active = ""
        self._node, self._prepare = node, prepare
        self._answers = Announcer(node, f"{name}/prepared")
        self._worker = ThreadPoolExecutor(1)
        node.listen(TOPIC, self._on_bundles)

    def _on_bundles(self, bundles: list[dict[str, Any]]) -> None:
        self.active = bundles[0]["hash"]
        self._worker.submit(self._load, {bundle["hash"]: bundle["path"] for bundle in bundles})

    def _load(self, paths: dict[str, str]) -> None:
        prepared, answers = {}, dict.fromkeys(paths, "")
        for wanted, path in paths.items():
            try:
                if wanted in self.prepared:
                    prepared[wanted] = self.prepared[wanted]
                elif (files := BundleFiles.read(path)).hash == wanted:
                    prepared[wanted] = self._prepare(files)
                else:
                    raise SurefootError(f"{path} changed while it was being loaded")
            except Exception as error:  # whatever it is, the policy node must hear of it
                answers[wanted] = str(error) if isinstance(error, SurefootError) else brief(error)
                self._node.get_logger().error(answers[wanted])
        self.prepared = prepared
        self._answers.set(answers)
