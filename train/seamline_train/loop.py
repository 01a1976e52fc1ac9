"""The training loop that every model shares: AdamW, a linear schedule with warm-up, and checkpoints."""

import json
import math
import time
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from tqdm import tqdm

from .examples import Example, Examples
from .tracker import open_tracker

WARM_UP = 0.05
EVALUATIONS = 4
CHECKPOINT_SECONDS = 300
LOG_STEPS = 20


class Task(Protocol):
    @property
    def model(self) -> nn.Module: ...

    @property
    def pads_examples(self) -> bool:
        """Whether a batch is cheaper if its examples are of a size."""

    def parameter_groups(self) -> list[dict[str, Any]]: ...

    def collate(self, examples: list[Example]) -> Any: ...  # noqa: ANN401 - each task has its own batch

    def loss(self, batch: Any, progress: float) -> Tensor: ...  # noqa: ANN401

    def evaluate(self, batches: Iterable[Any]) -> dict[str, float]: ...

    def export(self, folder: Path) -> None:
        """Writes what `seamline convert` reads. Called after a last `evaluate`."""


def autocast(device: str) -> torch.autocast:
    return torch.autocast(device, torch.bfloat16)


def attention_for(device: str) -> str:
    """On a CPU the plain form of attention is the faster one in BF16."""
    return "sdpa" if device == "cuda" else "eager"


def train(task: Task, examples: Examples, dev: Examples, options: Namespace) -> None:
    parameters = {name: value for name, value in task.model.named_parameters() if value.requires_grad}
    optimizer = torch.optim.AdamW(task.parameter_groups(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    batches = plan(examples, options, task.pads_examples)
    dev_batches = dev.pack(
        range(0, len(dev), math.ceil(len(dev) / options.dev_examples)), options.batch_chars
    )
    checkpoint = options.out / "checkpoint.pt"
    step, seconds = restore(checkpoint, parameters, optimizer) if checkpoint.exists() else (0, 0.0)
    log = open_tracker(options)

    def progress() -> float:
        return float(min(1, max(step / len(batches), seconds / (60 * options.minutes))))

    def evaluate() -> dict[str, float]:
        task.model.eval()
        with torch.no_grad(), autocast(options.device):
            figures = task.evaluate(dev.load(dev_batches, task.collate, options.workers))
        log(step, {f"dev/{name}": value for name, value in figures.items()})
        tqdm.write(f"step {step}: " + ", ".join(f"{name} {value:.3f}" for name, value in figures.items()))
        return figures

    saved_at = seconds
    started = time.monotonic()
    evaluated = int(progress() * EVALUATIONS)
    bar = tqdm(total=len(batches), initial=step, unit="step", mininterval=5)
    for batch in examples.load(batches[step:], task.collate, options.workers):
        if progress() >= 1:
            break
        # Seeded for each step, so that a resumed run drops out what an unbroken one would.
        torch.manual_seed(options.seed + step)
        share = min(max(progress(), 1 / len(batches)) / WARM_UP, (1 - progress()) / (1 - WARM_UP))
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * share
        task.model.train()
        with autocast(options.device):
            loss = task.loss(batch, progress())
        loss.backward()
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()

        if step % LOG_STEPS == 0:
            log(step, {"train/loss": loss.item(), "train/learning_rate": peak_rates[0] * share})
            bar.set_postfix(loss=f"{loss.item():.4f}", done=f"{progress():.0%}", refresh=False)
        # The first step pays for compiling, which is no part of the schedule.
        seconds += time.monotonic() - started if step > 0 else 0
        step += 1
        bar.update()
        if seconds - saved_at > CHECKPOINT_SECONDS or int(progress() * EVALUATIONS) > evaluated:
            saved_at, evaluated = seconds, int(progress() * EVALUATIONS)
            save(checkpoint, parameters, optimizer, step, seconds)
            if progress() < 1:
                evaluate()
        started = time.monotonic()
    bar.close()

    report = {"steps": step, "epochs": options.epochs * step / len(batches), "seconds": seconds, **evaluate()}
    (options.out / "report.json").write_text(json.dumps(report, indent=2))
    task.export(options.out / "model")


def plan(examples: Examples, options: Namespace, similar_sizes: bool) -> list[list[int]]:
    batches = []
    for epoch in range(math.ceil(options.epochs)):
        whole = examples.epoch(f"{options.seed}:{epoch}", options.batch_chars, similar_sizes)
        batches += whole[: math.ceil(len(whole) * min(1, options.epochs - epoch))]
    return batches


def save(
    path: Path,
    parameters: dict[str, nn.Parameter],
    optimizer: torch.optim.Optimizer,
    step: int,
    seconds: float,
) -> None:
    partial = path.with_suffix(".partial")
    torch.save((parameters, optimizer.state_dict(), step, seconds), partial)
    partial.replace(path)


def restore(
    path: Path, parameters: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer
) -> tuple[int, float]:
    saved, optimizer_state, step, seconds = torch.load(path, map_location="cpu")
    for name, parameter in parameters.items():
        parameter.data.copy_(saved[name])
    optimizer.load_state_dict(optimizer_state)
    print(f"Resuming at step {step}")
    return step, seconds
