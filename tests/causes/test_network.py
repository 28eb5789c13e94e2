from dataclasses import replace

import numpy as np
import pytest
import torch

from core.algorithms.multitask import network
from core.algorithms.multitask.network import predict
from core.algorithms.multitask.settings import Architecture, Inputs, Settings
from core.algorithms.multitask.training import Labels, split_groups, train
from core.progress import Cancelled

QUICK = Settings(
    hidden=8, patch=4, epochs=12, patience=0, batch_size=32, learning_rate=0.01, auxiliary_weights=(0.03,) * 3
)


def ignore(*_):
    pass


def lessons(seed, count=160, told_by="sequences"):
    """The class is the channel that has a bump in it, or the hint that is set."""
    rng = np.random.default_rng(seed)
    main = rng.integers(3, size=count)
    sequences, hints = rng.normal(0, 0.3, (count, 14, 3)), np.zeros((count, 3))
    if told_by == "sequences":
        sequences[np.arange(count), rng.integers(14, size=count), main] += 4
    else:
        hints = np.eye(3)[main]
    inputs = Inputs(*(values.astype(np.float32) for values in (sequences, np.zeros((count, 2)), hints)))
    return inputs, Labels(main, np.eye(3)[main], np.arange(count))


def accuracy(weights, inputs, labels, hinted=False):
    return np.mean(predict(weights, inputs, hinted, ignore)[0].argmax(axis=1) == labels.main)


def same(first, second):
    return all(np.array_equal(array, second.arrays[name]) for name, array in first.arrays.items())


@pytest.mark.parametrize("architecture", list(Architecture))
def test_every_architecture_learns_from_the_sequence_alone(architecture):
    weights = train(*lessons(0), replace(QUICK, architecture=architecture), None, ignore, ignore)
    assert accuracy(weights, *lessons(1)) > 0.85


def test_auxiliary_heads_learn_which_classes_hold_from_partly_known_labels():
    inputs, labels = lessons(0)
    labels.holds[::2] = np.nan
    weights = train(inputs, labels, replace(QUICK, main_weight=0.4, auxiliary_weights=(0.2,) * 3), None, ignore, ignore)
    inputs, labels = lessons(1)
    assert np.mean((predict(weights, inputs, False, ignore)[1] > 0.5) == labels.holds) > 0.9


def test_the_ablation_never_reads_the_auxiliary_labels():
    inputs, labels = lessons(0)
    settings = replace(QUICK, epochs=2, auxiliary_weights=(0.0,) * 3)
    flipped = replace(labels, holds=1 - labels.holds)
    assert same(*(train(inputs, each, settings, None, ignore, ignore) for each in (labels, flipped)))
    assert not same(
        *(train(inputs, each, replace(QUICK, epochs=2), None, ignore, ignore) for each in (labels, flipped))
    )


def test_hints_are_used_only_when_shown():
    weights = train(*lessons(0, told_by="hints"), QUICK, None, ignore, ignore)
    assert accuracy(weights, *lessons(1, told_by="hints"), hinted=True) > 0.95
    assert accuracy(weights, *lessons(1, told_by="hints"), hinted=False) < 0.5


def test_a_seed_repeats_and_leaves_torch_as_it_was():
    state, threads = torch.random.get_rng_state(), torch.get_num_threads()
    first, again, other = (
        train(*lessons(0), replace(QUICK, epochs=1, seed=seed), None, ignore, ignore) for seed in (1, 1, 2)
    )
    assert same(first, again) and not same(first, other)
    assert torch.equal(state, torch.random.get_rng_state()) and threads == torch.get_num_threads()


def test_noise_stops_early_with_the_best_epochs_weights():
    inputs, labels = lessons(0)
    noise, losses = replace(labels, main=np.random.default_rng(5).permutation(labels.main)), []
    train(inputs, noise, replace(QUICK, epochs=200, patience=3), None, lambda *epoch: losses.append(epoch[2]), ignore)
    assert len(losses) == np.argmin(losses) + 1 + 3 < 200


def test_fine_tuning_follows_new_labels_and_leaves_its_start_unchanged():
    inputs, labels = lessons(0)
    start = train(inputs, labels, QUICK, None, ignore, ignore)
    turned = Labels((labels.main + 1) % 3, np.roll(labels.holds, 1, axis=1), labels.groups)
    tuned = train(inputs, turned, replace(QUICK, hidden=99, patience=5), start, ignore, ignore)
    assert tuned.shape == start.shape
    assert accuracy(tuned, inputs, turned) > 0.85 and accuracy(start, inputs, labels) > 0.85
    assert same(start, train(inputs, labels, replace(QUICK, patience=2, learning_rate=5.0), start, ignore, ignore))


def test_small_passes_predict_the_same(monkeypatch):
    inputs, labels = lessons(0)
    weights = train(inputs, labels, replace(QUICK, epochs=1), None, ignore, ignore)
    whole, ticks = predict(weights, inputs, True, ignore)[0], []
    monkeypatch.setattr(network, "WORK_PER_PASS", 100_000)
    assert predict(weights, inputs, True, ticks.append)[0] == pytest.approx(whole, abs=1e-6)
    assert len(ticks) > 3


def test_cancel_stops_within_an_epoch():
    epochs = []

    def tick(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled):
        train(*lessons(0), QUICK, None, lambda *epoch: epochs.append(epoch), tick)
    assert not epochs


@pytest.mark.parametrize("groups", [[7], [1, 1, 2], list(range(10)) * 3])
def test_a_group_is_never_split_and_something_is_left_to_train_on(groups):
    groups = np.array(groups)
    training, held = split_groups(groups, 0.9, np.random.default_rng(0))
    assert len(training) and not set(groups[training]) & set(groups[held])
    assert sorted([*training, *held]) == list(range(len(groups)))
