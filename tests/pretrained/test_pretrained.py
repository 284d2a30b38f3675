"""Real pretrained models, by name. They need the extra `pretrained` and a connection to huggingface.co."""

from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from project import curve
from sklearn.datasets import load_sample_images

from relurates.base.errors import InputError
from relurates.data.vectors import pretrained
from relurates.data.vectors.pretrained import Pretrained

pytestmark = pytest.mark.skipif(not (find_spec("torch") and find_spec("transformers")), reason="needs `pretrained`")

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
IMAGE_MODEL = "facebook/dinov2-small"
FRUIT = "apple pear plum cherry mango peach banana lemon orange grape melon fig apricot papaya lime coconut kiwi guava"
TOOLS = "hammer wrench drill saw chisel shovel pliers axe screwdriver crowbar clamp mallet spanner trowel rake vise"


def test_a_text_in_a_batch_has_the_mean_of_its_own_tokens_and_is_embedded_once(monkeypatch):
    from transformers import pipeline

    texts = ["A short one.", "A far longer sentence, which pads the other one in its batch.", "word " * 900]
    vectors = Pretrained(TEXT_MODEL).embeddings(texts)
    alone = pipeline("feature-extraction", TEXT_MODEL)
    for text, vector in zip(texts[:2], vectors, strict=False):
        assert vector == pytest.approx(np.mean(alone(text)[0], axis=0), abs=1e-4)
    monkeypatch.setattr(pretrained, "loaded", None)
    assert np.array_equal(Pretrained(TEXT_MODEL).embeddings(texts[::-1]), vectors[::-1])


def test_an_image_has_the_librarys_own_features(tmp_path):
    from transformers import pipeline

    paths = [str(tmp_path / f"{index}.png") for index in range(2)]
    for path, photograph in zip(paths, load_sample_images().images, strict=True):
        Image.fromarray(photograph).save(path)
    expected = pipeline("image-feature-extraction", IMAGE_MODEL, pool=True)(paths)
    assert Pretrained(IMAGE_MODEL).embeddings(paths) == pytest.approx(np.squeeze(expected), abs=1e-3)


def test_a_folder_counts_by_its_files_and_neither_its_code_nor_its_pickle_is_run(tmp_path):
    import torch

    model, tokenizer = pretrained.loaded(Pretrained(TEXT_MODEL))
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path)
    own = Pretrained(str(tmp_path))
    assert own.embeddings(["fig"]) == pytest.approx(Pretrained(TEXT_MODEL).embeddings(["fig"]), abs=1e-5)

    (tmp_path / "model.safetensors").unlink()
    torch.save(model.state_dict(), tmp_path / "pytorch_model.bin")
    assert Pretrained(str(tmp_path)).version != own.version
    pretrained.loaded.cache_clear()
    with pytest.raises(InputError, match="safetensors"):
        Pretrained(str(tmp_path)).embeddings(["fig"])

    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    with pytest.raises(InputError, match="custom code"):
        Pretrained(str(tmp_path)).embeddings(["fig"])
    assert not (tmp_path / "ran").exists()


def test_an_encoder_knows_words_that_no_training_row_holds(project):
    rows = [(f"please bring me the {word}", kind) for kind in (FRUIT, TOOLS) for word in kind.split()]
    frame = pd.DataFrame(rows, columns=["wish", "kind"]).replace({FRUIT: "fruit", TOOLS: "tool"})
    frame.to_csv(project / "wishes.csv", index=False)
    curve(project, "wishes.csv", "--label", "kind", "--learner", "linear", "--encoder", TEXT_MODEL, "--split", "random")
    risks = project.cells("results/wishes/curve/curves.csv").groupby("variant")["risk"].last()
    assert risks["linear_all-MiniLM-L6-v2"] < 0.1 and risks["linear"] > 0.35

    # The workflow's own job finds the encoder's data too.
    project.run("--configfile", "results/wishes/config.yaml", "--forcerun", "pool", "--until", "pool")
