"""Reads the examples that prepare.ts wrote, in seeded batches."""

import json
import random
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from tokenizers import Tokenizer
from torch.utils.data import DataLoader, Dataset
from transformers.utils import cached_file

Example = dict[str, Any]
Batch = TypeVar("Batch")


class Examples(Dataset[Example]):
    """One split of some data folders. Only each line's place is held in memory."""

    def __init__(self, folders: Sequence[Path], split: str) -> None:
        self.places: list[tuple[Path, int, int]] = []
        for folder in folders:
            self.settings = json.loads((folder / "settings.json").read_text())
            for shard in range(self.settings["shards"]):
                self._index(folder / f"{split}-{shard}.jsonl")
        if not self.places:
            raise SystemExit(
                f"There are no {split} examples. Give at least two documents that have headings."
            )

    def _index(self, path: Path) -> None:
        offset = 0
        with path.open("rb") as file:
            for line in file:
                self.places.append((path, offset, len(line)))
                offset += len(line)

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: int) -> Example:
        path, offset, size = self.places[index]
        with path.open("rb") as file:
            file.seek(offset)
            example: Example = json.loads(file.read(size))
        return example

    def size(self, index: int) -> int:
        return self.places[index][2]

    def pack(self, order: Iterable[int], batch_chars: int) -> list[list[int]]:
        batches: list[list[int]] = []
        room = 0
        for index in order:
            if room <= 0:
                batches.append([])
                room = batch_chars
            batches[-1].append(index)
            room -= self.size(index)
        return batches

    def epoch(self, seed: str, batch_chars: int, similar_sizes: bool) -> list[list[int]]:
        generator = random.Random(seed)
        order = generator.sample(range(len(self)), len(self))
        if similar_sizes:
            order.sort(key=self.size)
        batches = self.pack(order, batch_chars)
        generator.shuffle(batches)
        return batches

    def load(
        self, batches: list[list[int]], collate: Callable[[list[Example]], Batch], workers: int
    ) -> Iterable[Batch]:
        loader: Iterable[Any] = DataLoader(
            self, batch_sampler=batches, collate_fn=collate, num_workers=workers
        )
        return loader


def load_tokenizer(base: str) -> Tokenizer:
    """The base's tokenizer.json, treating special tokens' spellings as plain text, as the engine does."""
    tokenizer = Tokenizer.from_file(cached_file(base, "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return tokenizer


def tokenize(tokenizer: Tokenizer, pieces: list[str]) -> list[list[int]]:
    # A text cut short in TypeScript can end in half of a surrogate pair.
    whole = [piece.encode(errors="replace").decode() for piece in pieces]
    return [encoding.ids for encoding in tokenizer.encode_batch_fast(whole, add_special_tokens=False)]
