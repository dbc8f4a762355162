"""One run over several processes, which torchrun starts. Each has robots of its own, and all have the same weights."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn, TypeVar

import torch
from rsl_rl.utils.utils import reduce_gradients_in_buckets
from torch import Tensor, distributed, nn

from surefoot.errors import SurefootError

T = TypeVar("T")
RANK, SIZE = int(os.environ.get("RANK", "0")), int(os.environ.get("WORLD_SIZE", "1"))
LEADS = RANK == 0  # and so reads and writes the run's folder
_BUCKET_MB = 25


def accelerator() -> torch.device:
    """This process's GPU, or the CPU if there is none."""
    return torch.device(f"cuda:{os.environ.get('LOCAL_RANK', '0')}" if torch.cuda.is_available() else "cpu")


def start(processes: int, arguments: list[str], device: torch.device) -> NoReturn:
    """Replaces this process by torchrun, on this machine alone."""
    if device.type == "cuda" and processes > torch.cuda.device_count():
        raise SurefootError(f"--processes is {processes}, but this machine has {torch.cuda.device_count()} GPUs")
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, torch.get_num_threads() // processes)))
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo")
    local = ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    torchrun = [sys.executable, "-m", "torch.distributed.run", *local, f"--nproc-per-node={processes}"]
    os.execv(sys.executable, [*torchrun, "-m", "surefoot_training", *arguments])


@contextmanager
def joined(device: torch.device) -> Iterator[None]:
    if SIZE == 1:
        yield
        return
    if device.type == "cuda":
        torch.cuda.set_device(device)
    distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
    try:
        yield
    finally:
        distributed.destroy_process_group()


def from_leader(value: T) -> T:
    box = [value]
    if SIZE > 1:
        distributed.broadcast_object_list(box)
    return box[0]


def everywhere(holds: bool) -> bool:
    answers = [holds] * SIZE
    if SIZE > 1:
        distributed.all_gather_object(answers, holds)
    return all(answers)


def agree(network: nn.Module) -> bool:
    """Whether every process has exactly the leader's weights."""
    own = nn.utils.parameters_to_vector(network.parameters()).detach().cpu()
    return everywhere(own.equal(from_leader(own)))


def mean(value: Tensor) -> Tensor:
    if SIZE > 1:
        distributed.all_reduce(value)
    return value / SIZE


def average_gradients(network: nn.Module) -> None:
    if SIZE > 1:
        reduce_gradients_in_buckets(network.parameters(), SIZE, _BUCKET_MB)
