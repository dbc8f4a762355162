import pytest
import torch

from surefoot_training.algorithms import optimizer


@pytest.mark.parametrize("bfloat16", [True, False])
@pytest.mark.parametrize("shape", [(40, 64), (64, 40), (32, 200)])
def test_muon_takes_the_steps_of_torchs(monkeypatch, shape, bfloat16):
    monkeypatch.setattr(optimizer, "has_bfloat16", lambda _: bfloat16)
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.ones(shape)) for _ in range(2))
    pair = optimizer.Muon([ours], 0.1, 0.1), torch.optim.Muon([theirs], 0.1, 0.1, 0.9, adjust_lr_fn="match_rms_adamw")
    for _ in range(3):
        ours.grad = theirs.grad = torch.randn(shape)
        for each in pair:
            each.step()
    assert (ours - 0.97).std() > 0.02
    torch.testing.assert_close(ours, theirs, atol=0.005, rtol=0)
