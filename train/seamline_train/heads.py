"""A LoRA adapter that teaches a decoder to write segment heads."""

import json
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from peft.tuners.lora import LoraLayer
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import AutoModelForCausalLM

from .examples import Example, load_tokenizer, tokenize
from .loop import attention_for
from .quantize import round_to_q4_0

PROJECTIONS = ["q_proj", "k_proj", "v_proj", "o_proj", "gate_proj", "up_proj", "down_proj"]
ROUNDING_STEPS = 16
LONGEST_TOKENS = 2048

# Padded tokens; the flat positions that predict a reply token; and those tokens.
Batch = tuple[Tensor, Tensor, Tensor]


class HeadTask:
    pads_examples = True

    def __init__(self, options: Namespace, settings: dict[str, Any]) -> None:
        self.options = options
        self.settings = settings
        self.tokenizer = load_tokenizer(options.base)
        self.decoder = AutoModelForCausalLM.from_pretrained(
            options.base, dtype=torch.bfloat16, attn_implementation=attention_for(options.device)
        ).to(options.device)
        self.end_token = self.decoder.config.eos_token_id
        lora = LoraConfig(r=16, lora_alpha=32, target_modules=PROJECTIONS, task_type="CAUSAL_LM")
        self.model = get_peft_model(self.decoder, lora)
        adapted = [layer for layer in self.model.modules() if isinstance(layer, LoraLayer)]
        self.originals = [(layer, layer.base_layer.weight.detach().clone()) for layer in adapted]
        self.steps = 0
        if options.compile:
            # Otherwise the first layer, whose input needs no gradient, is compiled apart.
            self.decoder.enable_input_require_grads()
            for layer in self.decoder.model.layers:
                layer.compile(dynamic=True)

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": [p for p in self.model.parameters() if p.requires_grad], "lr": self.options.rate}]

    def collate(self, examples: list[Example]) -> Batch:
        rows = []
        for example in examples:
            prompt, reply = (
                list(chain(*tokenize(self.tokenizer, example[part]))) for part in ("prompt", "reply")
            )
            rows.append((prompt[-LONGEST_TOKENS:], [*reply, self.end_token]))
        width = max(len(prompt) + len(reply) for prompt, reply in rows)
        # Padding comes last, where a causal model never looks, so it needs no mask.
        tokens = [prompt + reply + [0] * (width - len(prompt) - len(reply)) for prompt, reply in rows]
        positions = [
            row * width + len(prompt) - 1 + i
            for row, (prompt, reply) in enumerate(rows)
            for i in range(len(reply))
        ]
        return (
            torch.tensor(tokens),
            torch.tensor(positions),
            torch.tensor([t for _, reply in rows for t in reply]),
        )

    def loss(self, batch: Batch, progress: float) -> Tensor:
        if progress >= self.options.quantize_from and self.steps % ROUNDING_STEPS == 0:
            self._round_merged_weights()
        self.steps += 1
        return self._reply_loss(batch)

    def _reply_loss(self, batch: Batch) -> Tensor:
        tokens, positions, targets = (tensor.to(self.options.device) for tensor in batch)
        hidden = self.decoder.model(input_ids=tokens, use_cache=False).last_hidden_state
        return cross_entropy(self.decoder.lm_head(hidden.flatten(0, 1)[positions]), targets)

    @torch.no_grad()
    def _round_merged_weights(self) -> None:
        """Moves the frozen base so that base plus adapter is what the quantized file will hold."""
        with torch.autocast(self.options.device, enabled=False):
            for layer, original in self.originals:
                change = layer.get_delta_weight("default")
                layer.base_layer.weight.copy_(round_to_q4_0(original + change) - change)

    def evaluate(self, batches: Iterable[Batch]) -> dict[str, float]:
        with torch.compiler.set_stance("force_eager"):
            return {"loss": torch.stack([self._reply_loss(batch) for batch in batches]).mean().item()}

    def export(self, folder: Path) -> None:
        self.model.peft_config["default"].save_pretrained(folder)
        weights = get_peft_model_state_dict(self.model, save_embedding_layers=False)
        save_file(
            {name: value.bfloat16() for name, value in weights.items()}, folder / "adapter_model.safetensors"
        )
        (folder / "seamline.json").write_text(json.dumps({"windowChars": self.settings["windowChars"]}))
