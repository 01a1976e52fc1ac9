"""Gives a base a random LoRA adapter, and records what transformers and peft compute with it, unmerged.

Reads FOLDER/texts.json. Writes FOLDER/adapter/, the token ids of every text in FOLDER/reference.json, and the
first text's logits as float32 in FOLDER/adapted.bin and, without the adapter, in FOLDER/base.bin.
"""

import argparse
import json
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from transformers import AutoModelForCausalLM, PreTrainedTokenizerFast


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("base")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rslora", action="store_true")
    arguments = parser.parse_args()
    folder: Path = arguments.folder
    torch.set_num_threads(1)
    torch.manual_seed(0)

    # This class follows tokenizer.json to the letter; a model's own class may rebuild the pre-tokenizer.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(arguments.base)
    texts = json.loads((folder / "texts.json").read_text(encoding="utf-8"))
    ids = [tokenizer.encode(text) for text in texts]
    (folder / "reference.json").write_text(json.dumps({"ids": ids, "endToken": tokenizer.eos_token_id}))

    config = LoraConfig(
        task_type="CAUSAL_LM",
        target_modules="all-linear",
        r=16,
        lora_alpha=8,
        rank_pattern={"k_proj": 4},
        alpha_pattern={r"layers\.1\.mlp\..*": 16},
        use_rslora=arguments.rslora,
    )
    model = get_peft_model(
        AutoModelForCausalLM.from_pretrained(arguments.base, dtype=torch.float32), config
    ).eval()

    def save_logits(name: str) -> None:
        with torch.no_grad():
            model(torch.tensor(ids[:1])).logits.numpy().tofile(folder / name)

    # A new adapter's B is zero, so it changes nothing yet.
    save_logits("base.bin")
    for name, parameter in model.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.2)
    save_logits("adapted.bin")
    model.save_pretrained(str(folder / "adapter"), save_embedding_layers=False)


if __name__ == "__main__":
    main()
