"""Chooses the probability at which a break counts."""

import torch
from torch import Tensor

GRID = torch.arange(5, 95) / 100


def best_threshold(
    sources: dict[str, tuple[Tensor, Tensor]], beta: float = 1
) -> tuple[float, dict[str, float]]:
    """From each source's probabilities and truth: the threshold of best mean F-score, and the scores."""
    curves = {}
    for source, (probabilities, truth) in sources.items():
        chosen = probabilities[:, None] >= GRID
        hits = (chosen * truth[:, None]).sum(0)
        curves[source] = (1 + beta**2) * hits / (chosen.sum(0) + beta**2 * truth.sum()).clamp(min=1)
    best = int(torch.stack(list(curves.values())).mean(0).argmax())
    return round(GRID[best].item(), 2), {source: curve[best].item() for source, curve in curves.items()}
