"""Cuts a multilingual encoder's Unigram vocabulary down to the pieces that matter most."""

import json
import math
from argparse import Namespace
from collections import Counter
from itertools import chain

import torch
from transformers import AutoModel

from .examples import Examples, load_tokenizer, tokenize

SAMPLED_EXAMPLES = 6000
# The weight of a piece's frequency in the encoder's own corpus, beside each of our sources'.
# It keeps the commonest pieces of the languages that we have no data for.
PRIOR_WEIGHT = 2


def shrink(options: Namespace) -> None:
    tokenizer = load_tokenizer(options.base)
    spec = json.loads(tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        raise SystemExit(f"Only a Unigram vocabulary can be cut down, and {options.base} has another kind.")
    vocabulary = spec["model"]["vocab"]

    examples = Examples(options.data, "train")
    counts: dict[str, Counter[int]] = {}
    for index in range(0, len(examples), math.ceil(len(examples) / SAMPLED_EXAMPLES)):
        example = examples[index]
        tokens = tokenize(tokenizer, list(chain(*example["windows"])))
        counts.setdefault(example["source"], Counter()).update(chain(*tokens))

    # A single character is worth more than its frequency: without it, text turns into the unknown token.
    worth = [PRIOR_WEIGHT * math.exp(score) * (10 if len(piece) == 1 else 1) for piece, score in vocabulary]
    for counter in counts.values():
        total = counter.total()
        for token, count in counter.items():
            worth[token] += count / total
    # Special tokens come first, and so keep their numbers. The mask token, last, is not needed.
    spec["added_tokens"] = [token for n, token in enumerate(spec["added_tokens"]) if token["id"] == n]
    special = len(spec["added_tokens"])
    ordinary = [token for token in range(special, len(vocabulary)) if vocabulary[token][1] < 0]
    best = sorted(ordinary, key=lambda token: -worth[token])[: options.vocabulary - special]
    kept = [*range(special), *sorted(best)]

    encoder = AutoModel.from_pretrained(
        options.base, num_hidden_layers=options.layers, add_pooling_layer=False
    )
    embeddings = encoder.get_input_embeddings().weight[kept]
    encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(embeddings))
    encoder.config.vocab_size = len(kept)
    encoder.half().save_pretrained(options.out)
    spec["model"]["vocab"] = [vocabulary[token] for token in kept]
    (options.out / "tokenizer.json").write_text(json.dumps(spec))
