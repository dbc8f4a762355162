"""Launches Warp kernels on torch tensors."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
import warp as wp
from torch import Tensor

wp.config.log_level = wp.LOG_ERROR


class Launcher:
    def __init__(self, device: torch.device) -> None:
        wp.init()
        self.device = str(device)
        # On a CPU a launch uses one core, and lets go of the GIL.
        self._parts = torch.get_num_threads() if device.type == "cpu" else 1
        self._pool = ThreadPoolExecutor(self._parts)

    def __call__(self, kernel: Any, split: list[Tensor], shared: list[Tensor], *shape: int) -> Tensor:
        """The kernel takes `split`, `shared` and then its output, which has `shape` for each row of `split`.

        It runs once for each index of the output's first two dimensions.
        """
        out = torch.empty(len(split[0]), *shape, device=self.device)
        types = [argument.type.dtype for argument in kernel.adj.args]
        launches = []
        for *rows, result in zip(*(tensor.chunk(self._parts) for tensor in (*split, out)), strict=True):
            tensors = zip((*rows, *shared, result), types, strict=True)
            inputs = [wp.from_torch(tensor.contiguous(), dtype=kind) for tensor, kind in tensors]
            launches.append(wp.launch(kernel, tuple(result.shape[:2]), inputs, device=self.device, record_cmd=True))
        if out.is_cuda:
            launches[0].launch(stream=wp.stream_from_torch(out.device))
        else:
            list(self._pool.map(lambda launch: launch.launch(), launches))
        return out
