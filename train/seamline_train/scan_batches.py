"""Turns scan examples into tensors."""

import math
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import torch
from tokenizers import Tokenizer

from .examples import Example, tokenize
from .scan_model import LEVELS, Batch, Windows

# The index of a window's first unit in the batch, and each unit's tokens.
Window = tuple[int, list[list[int]]]


@dataclass
class Collator:
    tokenizer: Tokenizer
    start_token: int
    pad_token: int
    unit_tokens: int
    window_tokens: int
    # A batch's windows are sorted into this many groups, each padded to its own longest.
    length_groups: int

    def __call__(self, examples: list[Example]) -> Batch:
        texts = [window for example in examples for window in example["windows"]]
        tokenized = iter(tokenize(self.tokenizer, list(chain(*texts))))
        windows: list[Window] = []
        units = 0
        for text in texts:
            windows.append((units, self._trim(list(islice(tokenized, len(text))))))
            units += len(text)
        windows.sort(key=lambda window: sum(map(len, window[1])))
        size = math.ceil(len(windows) / self.length_groups)

        counts = [len(example["levels"]) for example in examples]
        before = torch.cat([torch.arange(count) for count in counts])
        levels = torch.tensor([level for example in examples for level in example["levels"]])
        known = torch.tensor([[True, True, example["chapters"]] for example in examples])
        untaught = [[math.nan] * len(LEVELS)]
        return Batch(
            windows=[self._pad(windows[at : at + size], units) for at in range(0, len(windows), size)],
            before=before,
            after=torch.cat([torch.arange(count).flip(0) for count in counts]),
            truth=(levels[:, None] > torch.arange(len(LEVELS))).float(),
            known=known.repeat_interleave(torch.tensor(counts), 0) & (before > 0)[:, None],
            teacher=torch.tensor(
                [row for e in examples for row in e.get("teacher", untaught * len(e["levels"]))]
            ),
            documents=[(example["source"], count) for example, count in zip(examples, counts, strict=True)],
        )

    def _trim(self, units: list[list[int]]) -> list[list[int]]:
        limit = self.unit_tokens
        while limit > 1 and sum(min(max(len(unit), 1), limit) for unit in units) >= self.window_tokens:
            limit -= 1
        return [unit[:limit] or [self.start_token] for unit in units]

    def _pad(self, windows: list[Window], unit_count: int) -> Windows:
        longest = 1 + sum(map(len, windows[-1][1]))
        # Fast attention kernels need a multiple of eight.
        shape = (len(windows), 8 * math.ceil(longest / 8))
        tokens = np.full(shape, self.pad_token)
        mask = np.zeros(shape, bool)
        owners = np.full(shape, unit_count)
        shares = np.zeros((*shape, 2), np.float32)
        for row, (first, units) in enumerate(windows):
            lengths = np.array([len(unit) for unit in units])
            end = 1 + lengths.sum()
            tokens[row, :end] = [self.start_token, *chain(*units)]
            mask[row, :end] = True
            owners[row, 1:end] = np.repeat(first + np.arange(len(units)), lengths)
            shares[row, 1:end, 0] = np.repeat(1 / lengths, lengths)
            shares[row, 1 + lengths.cumsum() - lengths, 1] = 1
        return Windows(*map(torch.from_numpy, (tokens, mask, owners, shares)))
