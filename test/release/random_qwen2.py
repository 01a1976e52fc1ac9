"""Saves a small Qwen2 checkpoint: random weights, non-zero biases and Qwen2's real tokenizer."""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path

import torch
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers
from transformers import Qwen2Config, Qwen2ForCausalLM

LLAMA_CPP = Path(__file__).resolve().parents[2] / ".cache" / "llama.cpp"
VOCABULARY_SIZE = 151_936
NORMAL_TOKEN = 1
SPECIAL_TOKENS = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
WORD_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def rebuild_tokenizer() -> Tokenizer:
    """From the vocabulary file that llama.cpp keeps for its own tests."""
    sys.path.insert(0, str(LLAMA_CPP / "gguf-py"))
    fields = import_module("gguf").GGUFReader(LLAMA_CPP / "models" / "ggml-vocab-qwen2.gguf").fields
    tokens, types, merges = (
        fields[f"tokenizer.ggml.{key}"].contents() for key in ("tokens", "token_type", "merges")
    )
    vocabulary = {token: index for index, token in enumerate(tokens) if types[index] == NORMAL_TOKEN}

    tokenizer = Tokenizer(models.BPE(vocabulary, [tuple(merge.split(" ")) for merge in merges]))
    tokenizer.normalizer = normalizers.NFC()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(Regex(WORD_PATTERN), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    )
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens([AddedToken(token, normalized=False) for token in SPECIAL_TOKENS])
    return tokenizer


def random_network(start_token: int, end_token: int) -> Qwen2ForCausalLM:
    torch.manual_seed(0)
    config = Qwen2Config.from_dict(
        {
            "vocab_size": VOCABULARY_SIZE,
            "hidden_size": 128,
            "intermediate_size": 256,
            "num_hidden_layers": 2,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "max_position_embeddings": 32_768,
            "rope_theta": 1e6,
            "tie_word_embeddings": True,
            # Large enough that attention is far from uniform, so a wrong position shows in the logits.
            "initializer_range": 0.1,
            "bos_token_id": start_token,
            "eos_token_id": end_token,
        }
    )
    network = Qwen2ForCausalLM(config)
    for name, parameter in network.named_parameters():
        if name.endswith("bias"):
            torch.nn.init.normal_(parameter, std=0.5)
        elif "norm" in name:
            torch.nn.init.normal_(parameter, mean=1, std=0.2)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path)
    out: Path = parser.parse_args().out_dir
    torch.set_num_threads(1)

    tokenizer = rebuild_tokenizer()
    padding, _, end = SPECIAL_TOKENS
    ids = tokenizer.get_vocab()
    random_network(ids[padding], ids[end]).bfloat16().save_pretrained(out)
    tokenizer.save(str(out / "tokenizer.json"))
    settings = {
        "tokenizer_class": "Qwen2Tokenizer",
        "bos_token": None,
        "eos_token": end,
        "pad_token": padding,
    }
    (out / "tokenizer_config.json").write_text(json.dumps(settings))


if __name__ == "__main__":
    main()
