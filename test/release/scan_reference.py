"""Prints PyTorch's probabilities for a run's first dev example: scan_reference.py RUN DATA BASE"""

import json
import sys
from argparse import Namespace
from pathlib import Path

import torch
from seamline_train.examples import Examples
from seamline_train.scan import ScanTask

run, data, base = sys.argv[1:]
dev = Examples([Path(data)], "dev")
settings = json.loads(Path(run, "model", "seamline.json").read_text())
layers = json.loads(Path(run, "model", "config.json").read_text())["num_hidden_layers"]
task = ScanTask(
    Namespace(base=base, layers=layers, device="cpu", unit_tokens=settings["unitTokens"]), dev.settings
)
# A checkpoint leaves out frozen weights.
task.model.load_state_dict(torch.load(Path(run, "checkpoint.pt"))[0], strict=False)
with torch.no_grad():
    task.model.eval()
    probabilities = task.logits(task.collate([dev[0]])).sigmoid()
print(json.dumps({"windows": dev[0]["windows"], "probabilities": probabilities.flatten().tolist()}))
