"""The scan network. lib/engine/scan/ runs the same arithmetic."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, relu, rms_norm

LEVELS = ["paragraph", "section", "chapter"]
REACHES = [1, 2, 4, 8, 1]
WIDTH = 128


@dataclass
class Windows:
    """Windows of about one length, padded."""

    tokens: Tensor
    mask: Tensor
    # For each token, its unit's index in the batch. The start token and padding point past the last unit.
    units: Tensor
    # For each token, its weight in its unit's mean, and whether it is its unit's first.
    shares: Tensor


@dataclass
class Batch:
    windows: list[Windows]
    # For each unit, how many come before it and after it in its document.
    before: Tensor
    after: Tensor
    # For each unit and level: the answer, whether it can be trusted, and a teacher's estimate or NaN.
    truth: Tensor
    known: Tensor
    teacher: Tensor
    # For each document, its source and its number of units.
    documents: list[tuple[str, int]]


class Scorer(nn.Module):
    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        self.input = nn.Linear(2 * encoder_width, WIDTH)
        self.up = nn.ModuleList(nn.Linear(4 * WIDTH, 2 * WIDTH) for _ in REACHES)
        self.down = nn.ModuleList(nn.Linear(2 * WIDTH, WIDTH) for _ in REACHES)
        self.output = nn.Linear(WIDTH, len(LEVELS))
        nn.init.constant_(self.output.bias, -2)

    def forward(self, pooled: Tensor, before: Tensor, after: Tensor) -> Tensor:
        state = self.input(dropout(pooled, 0.1, self.training)).float()
        for reach, up, down in zip(REACHES, self.up, self.down, strict=True):
            own = rms_norm(state, [WIDTH], eps=1e-5)
            earlier = own.roll(reach, 0) * (before >= reach)[:, None]
            later = own.roll(-reach, 0) * (after >= reach)[:, None]
            mixed = relu(up(torch.cat([own, earlier, later, own * earlier], 1)))
            state = state + down(dropout(mixed, 0.1, self.training))
        logits: Tensor = self.output(rms_norm(state, [WIDTH], eps=1e-5))
        return logits.float()


class ScanModel(nn.Module):
    def __init__(self, encoder: nn.Module, width: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.scorer = Scorer(width)
        self.width = width

    def forward(self, batch: Batch) -> Tensor:
        device = self.scorer.input.weight.device

        def moved(tensor: Tensor) -> Tensor:
            return tensor.to(device, non_blocking=True)

        dtype = torch.bfloat16 if torch.is_autocast_enabled(device.type) else torch.float32
        pooled = torch.zeros(len(batch.before) + 1, 2, self.width, device=device)
        for windows in batch.windows:
            # A mask of four dimensions is added to the attention's scores as it is.
            mask = torch.where(moved(windows.mask), 0, -1e9).to(dtype)[:, None, None, :]
            hidden = self.encoder(input_ids=moved(windows.tokens), attention_mask=mask).last_hidden_state
            weighted = hidden.flatten(0, 1)[:, None, :] * moved(windows.shares).flatten(0, 1)[:, :, None]
            pooled = pooled.index_add(0, moved(windows.units).flatten(), weighted.float())
        logits: Tensor = self.scorer(pooled[:-1].flatten(1), moved(batch.before), moved(batch.after))
        return logits
