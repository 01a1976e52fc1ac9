"""The trainer's command line. docs/training.md is its manual."""

import math
import os
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser, Namespace
from pathlib import Path

import torch
from transformers.utils import logging

from .examples import Examples
from .heads import HeadTask
from .loop import train
from .scan import ScanTask
from .shrink import shrink
from .teach import write_estimates


def parse_options() -> Namespace:
    parser = ArgumentParser(prog="seamline_train")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str, base: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, formatter_class=ArgumentDefaultsHelpFormatter)
        sub.add_argument("--base", default=base, help="a Hugging Face model, or a folder")
        sub.add_argument("--data", type=Path, nargs="+", required=True, help="folders that prepare.ts wrote")
        sub.add_argument("--out", type=Path, required=True, help="the run's folder; a run in it is resumed")
        return sub

    heads = command("heads", "train an adapter that writes heads", "HuggingFaceTB/SmolLM2-135M-Instruct")
    scan = command("scan", "train a one-pass scorer", "sentence-transformers/all-MiniLM-L6-v2")
    small = command(
        "shrink", "cut down a vocabulary", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    )

    gpu = torch.cuda.is_available()
    for sub, rate, epochs in ((heads, 6e-4, 1), (scan, 2e-4, 2)):
        sub.add_argument("--rate", type=float, default=rate, help="the peak learning rate")
        sub.add_argument("--epochs", type=float, default=epochs, help="passes over the examples")
        sub.add_argument(
            "--minutes", type=float, default=math.inf, help="finish the schedule within this time"
        )
        sub.add_argument("--batch-chars", type=int, default=80_000 if gpu else 12_000, help="text in a step")
        sub.add_argument(
            "--dev-examples", type=int, default=2000 if gpu else 200, help="the most to evaluate on"
        )
        sub.add_argument(
            "--quantize-from", type=float, default=0.7, help="the point in the run, 0 to 1, to round from"
        )
        sub.add_argument(
            "--device", choices=["cpu", "cuda"], default="cuda" if gpu else "cpu", help="where to train"
        )
        sub.add_argument("--workers", type=int, default=4 if gpu else 0, help="processes that tokenize")
        sub.add_argument(
            "--seed", type=int, default=1, help="for the order of examples and the first weights"
        )
        sub.add_argument("--wandb", metavar="PROJECT", help="log to Weights & Biases, not TensorBoard")
    heads.add_argument("--compile", action="store_true", help="use torch.compile, which repays long GPU runs")
    for sub in (scan, small):
        sub.add_argument("--layers", type=int, default=4, help="how many of the encoder's layers to keep")
    scan.add_argument("--unit-tokens", type=int, default=40, help="tokens to read of each sentence")
    scan.add_argument("--teach", type=Path, help="afterwards, copy the data here with this model's estimates")
    small.add_argument("--vocabulary", type=int, default=36_000, help="pieces to keep")
    options = parser.parse_args()
    if getattr(options, "teach", None) and len(options.data) > 1:
        parser.error("--teach takes one --data folder at a time")
    return options


def main() -> None:
    options = parse_options()
    # Worker processes tokenize side by side already.
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    options.out.mkdir(parents=True, exist_ok=True)
    if options.command == "shrink":
        return shrink(options)

    torch.manual_seed(options.seed)
    # cuDNN's attention plans anew for each shape, and our batches' shapes vary.
    torch.backends.cuda.enable_cudnn_sdp(False)
    examples = Examples(options.data, "train")
    task = (
        HeadTask(options, examples.settings)
        if options.command == "heads"
        else ScanTask(options, examples.settings)
    )
    train(task, examples, Examples(options.data, "dev"), options)
    if isinstance(task, ScanTask) and options.teach:
        write_estimates(task, examples, options)


if __name__ == "__main__":
    main()
