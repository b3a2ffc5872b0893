"""A tiny model with random weights, in the layouts that can be imported."""

import io
import json
import random
import shutil

import numpy as np
import pytest
import sentencepiece
import yaml

from marianwrap.models.foreign.huggingface import read_huggingface
from marianwrap.models.importing import import_model

WIDTH, HIDDEN = 16, 24


@pytest.fixture(scope="session")
def spm():
    """With SentencePiece's own ids, where </s> is not first."""
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghijklmnop", k=4)) for _ in range(60)]
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(" ".join(chance.choices(words, k=6)) for _ in range(200)),
        model_writer=model,
        vocab_size=60,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()


@pytest.fixture(scope="session")
def pieces(spm):
    model = sentencepiece.SentencePieceProcessor(model_proto=spm)
    return ["</s>", "<unk>", *map(model.id_to_piece, range(3, len(model)))]


def random_tensors(rows):
    chance = np.random.default_rng(1)
    shapes = {"model.shared.weight": (rows, WIDTH), "final_logits_bias": (1, rows)}
    for side, blocks in ("encoder", ["self_attn"]), ("decoder", ["self_attn", "encoder_attn"]):
        modules = {"fc1": (HIDDEN, WIDTH), "fc2": (WIDTH, HIDDEN), "final_layer_norm": (WIDTH,)}
        for block in blocks:
            modules[f"{block}_layer_norm"] = (WIDTH,)
            modules |= {f"{block}.{part}_proj": (WIDTH, WIDTH) for part in ("q", "k", "v", "out")}
        for module, shape in modules.items():
            shapes[f"model.{side}.layers.0.{module}.weight"] = shape
            shapes[f"model.{side}.layers.0.{module}.bias"] = shape[:1]
    return {
        name: (chance.normal(0, 0.3, shape) + name.endswith("norm.weight")).astype(np.float32)
        for name, shape in shapes.items()
    }


@pytest.fixture(scope="session")
def save_safetensors():
    def save(path, tensors, kind="F32"):
        header, data = {"__metadata__": {"format": "pt"}}, b""
        for name, tensor in tensors.items():
            offsets = [len(data), len(data) + tensor.nbytes]
            header[name] = {"dtype": kind, "shape": tensor.shape, "data_offsets": offsets}
            data += tensor.tobytes()
        text = json.dumps(header).encode()
        path.write_bytes(len(text).to_bytes(8, "little") + text + data)

    return save


@pytest.fixture(scope="session")
def make_marianmt(spm, pieces, save_safetensors):
    """Writes a folder and returns its tensors. As after fine-tuning, <pad>'s row is not zero."""

    def make(folder, change=None, **settings):
        folder.mkdir()
        tensors = random_tensors(len(pieces) + 1)
        if change:
            change(tensors)
        config = {"model_type": "marian", "d_model": WIDTH, "activation_function": "swish"}
        config |= {"decoder_start_token_id": len(pieces), "scale_embedding": True}
        for side in "encoder", "decoder":
            config |= {f"{side}_layers": 1, f"{side}_attention_heads": 2, f"{side}_ffn_dim": HIDDEN}
        (folder / "config.json").write_text(json.dumps(config | settings))
        vocabulary = {piece: row for row, piece in enumerate([*pieces, "<pad>"])}
        (folder / "vocab.json").write_text(json.dumps(vocabulary))
        for name in "source.spm", "target.spm":
            (folder / name).write_bytes(spm)
        save_safetensors(folder / "model.safetensors", tensors)
        return tensors

    return make


@pytest.fixture(scope="session")
def opus_original(tmp_path_factory, make_marianmt, pieces):
    folder = tmp_path_factory.mktemp("opus") / "release"
    make_marianmt(folder)
    (weights,) = read_huggingface(folder).members.values()
    weights.config["dim-vocabs"] = [len(pieces) + 1] * 2
    weights.save(folder / "opus.npz")
    for name in "config.json", "vocab.json", "model.safetensors":
        (folder / name).unlink()
    vocabulary = {piece: row for row, piece in enumerate(pieces)}
    (folder / "opus.vocab.yml").write_text(yaml.safe_dump(vocabulary))
    config = {"models": ["opus.npz"], "vocabs": ["opus.vocab.yml"] * 2, "beam-size": 6}
    (folder / "decoder.yml").write_text(yaml.safe_dump(config | {"relative-paths": True}))
    return folder


@pytest.fixture
def opus(opus_original, tmp_path):
    """A copy to change. Its last embedding row has no piece."""
    return shutil.copytree(opus_original, tmp_path / "release")


@pytest.fixture(scope="session")
def imported(opus_original):
    return import_model(opus_original, opus_original.with_name("model"), "en-fr")
