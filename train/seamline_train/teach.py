"""Copies the examples with a trained scan model's estimates added, for a smaller model to learn from."""

import json
import shutil
from argparse import Namespace
from itertools import groupby

import torch
from tqdm import tqdm

from .examples import Examples
from .loop import autocast
from .scan import ScanTask


@torch.no_grad()
def write_estimates(task: ScanTask, examples: Examples, options: Namespace) -> None:
    task.model.eval()
    batches = examples.pack(range(len(examples)), 4 * options.batch_chars)
    estimates: list[torch.Tensor] = []
    for batch in tqdm(examples.load(batches, task.collate, options.workers), "teaching", mininterval=5):
        with autocast(options.device):
            estimates += task.logits(batch).sigmoid().cpu().split([count for _, count in batch.documents])

    shutil.copytree(options.data[0], options.teach, dirs_exist_ok=True)
    for path, indices in groupby(range(len(examples)), lambda index: examples.places[index][0]):
        with path.open("rb") as lines, (options.teach / path.name).open("w") as file:
            for index, line in zip(indices, lines, strict=True):
                teacher = estimates[index].double().round(decimals=3).tolist()
                file.write(json.dumps({**json.loads(line), "teacher": teacher}, separators=(",", ":")) + "\n")
