"""An encoder and a scorer that rate every candidate in one pass."""

import json
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils import parametrize
from transformers import AutoConfig, AutoModel

from .examples import Example, load_tokenizer
from .loop import attention_for
from .quantize import round_to_q4_0
from .scan_batches import Collator
from .scan_model import LEVELS, REACHES, Batch, ScanModel
from .thresholds import best_threshold

SCORER_RATE = 1e-3
LEVEL_WEIGHTS = torch.tensor([0.5, 1.0, 0.7])
TEACHER_SHARE = 0.75
# A false chapter costs a reader more than a missed one, which is still a section.
RECALL_WEIGHTS = {"paragraph": 1.0, "section": 1.0, "chapter": 0.7}


class Rounded(nn.Module):
    """Computes with quantized weights once it is on, while gradients reach the exact ones."""

    on = False

    def forward(self, weights: Tensor) -> Tensor:
        return weights + (round_to_q4_0(weights) - weights).detach() if self.on else weights


class ScanTask:
    pads_examples = False

    def __init__(self, options: Namespace, settings: dict[str, Any]) -> None:
        self.options = options
        self.settings = settings
        on_gpu = options.device == "cuda"
        # A CPU gets through too little data to overfit, and dropout is slow there.
        config = AutoConfig.from_pretrained(
            options.base,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.1 if on_gpu else 0.0,
            attn_implementation=attention_for(options.device),
        )
        config.num_hidden_layers = min(options.layers, config.num_hidden_layers)
        self.encoder = AutoModel.from_pretrained(
            options.base, config=config, dtype=torch.float32, add_pooling_layer=False
        )
        # On a CPU, the gradients of so large a table would take a third of the time.
        self.encoder.embeddings.word_embeddings.requires_grad_(on_gpu)
        self.model = ScanModel(self.encoder, config.hidden_size).to(options.device)
        self.tokenizer = load_tokenizer(options.base)
        self.start_token, self.end_token = self.tokenizer.encode("").ids
        self.collator = Collator(
            self.tokenizer,
            self.start_token,
            config.pad_token_id,
            options.unit_tokens,
            settings["windowTokens"],
            2 if on_gpu else 8,
        )
        self.thresholds: dict[str, float] = {}
        self.rounding = Rounded()
        linears = [module for module in self.encoder.modules() if isinstance(module, nn.Linear)]
        self.rounded = [self.encoder.embeddings.word_embeddings, *linears]
        for module in self.rounded:
            parametrize.register_parametrization(module, "weight", self.rounding)

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [
            {"params": list(self.encoder.parameters()), "lr": self.options.rate},
            {"params": list(self.model.scorer.parameters()), "lr": SCORER_RATE},
        ]

    def collate(self, examples: list[Example]) -> Batch:
        return self.collator(examples)

    def logits(self, batch: Batch) -> Tensor:
        with parametrize.cached():
            logits: Tensor = self.model(batch)
        return logits

    def loss(self, batch: Batch, progress: float) -> Tensor:
        self.rounding.on = progress >= self.options.quantize_from
        taught = ~batch.teacher.isnan() & (batch.before > 0)[:, None]
        teacher_share = taught * torch.where(batch.known, TEACHER_SHARE, 1.0)
        targets = torch.lerp(batch.truth, batch.teacher.nan_to_num(), teacher_share)
        weights = (batch.known | taught) * LEVEL_WEIGHTS
        targets, weights = (
            tensor.to(self.options.device, non_blocking=True) for tensor in (targets, weights)
        )
        return binary_cross_entropy_with_logits(self.logits(batch), targets, weights)

    def evaluate(self, batches: Iterable[Batch]) -> dict[str, float]:
        rows: dict[str, list[Tensor]] = {}
        for batch in batches:
            table = torch.stack([self.logits(batch).sigmoid().cpu(), batch.truth, batch.known.float()], 2)
            sources, counts = zip(*batch.documents, strict=True)
            for source, document in zip(sources, table.split(list(counts)), strict=True):
                rows.setdefault(source, []).append(document)

        figures = {}
        for index, level in enumerate(LEVELS):
            tables = {source: torch.cat(documents)[:, index] for source, documents in rows.items()}
            known = {source: table[table[:, 2] > 0] for source, table in tables.items()}
            pairs = {source: (table[:, 0], table[:, 1]) for source, table in known.items() if len(table)}
            # With no trustworthy example of a level, nothing may reach it.
            self.thresholds[level], scores = (
                best_threshold(pairs, RECALL_WEIGHTS[level]) if pairs else (1, {"": 0})
            )
            figures[level] = mean(scores.values())
            if level == "section":
                figures |= {f"f1/{source}": score for source, score in scores.items()}
        return figures

    def export(self, folder: Path) -> None:
        for module in self.rounded:
            parametrize.remove_parametrizations(module, "weight", leave_parametrized=False)
        self.encoder.config.save_pretrained(folder)
        self.tokenizer.save(str(folder / "tokenizer.json"))
        scorer = {f"scorer.{name}": value for name, value in self.model.scorer.state_dict().items()}
        save_file({**self.encoder.state_dict(), **scorer}, folder / "model.safetensors")
        config = {
            "kind": "scan",
            "windowChars": self.settings["windowChars"],
            "unitTokens": self.options.unit_tokens,
            "reaches": REACHES,
            "thresholds": self.thresholds,
            "startToken": self.start_token,
            "endToken": self.end_token,
        }
        (folder / "seamline.json").write_text(json.dumps(config, indent=2))
