"""Logs a run's figures to TensorBoard, or to Weights & Biases."""

from argparse import Namespace
from collections.abc import Callable

Log = Callable[[int, dict[str, float]], None]


def open_tracker(options: Namespace) -> Log:
    if options.wandb:
        import wandb

        run = wandb.init(project=options.wandb, name=options.out.name, dir=options.out, config=vars(options))
        return lambda step, figures: run.log(figures, step=step)

    from torch.utils.tensorboard import SummaryWriter

    writer = SummaryWriter(options.out / "tensorboard")

    def log(step: int, figures: dict[str, float]) -> None:
        for name, value in figures.items():
            writer.add_scalar(name, value, step)
        writer.flush()

    return log
