"""Embeddings by a pretrained model. PyTorch and transformers are imported only if something is not in the cache."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.digests import digest, file_digest
from relurates.base.errors import InputError, Key
from relurates.base.files import read_json, write_json
from relurates.data.vectors.cache import cache_folder, cached_vectors, key_of

MEDIUM_OF_INPUT = {"input_ids": "text", "pixel_values": "image"}
MOST_TOKENS = 512
# An image is reduced to no less than this before the model's own scaling, so that a batch takes little memory.
LEAST_SIDE = 512


@dataclass(frozen=True)
class Pretrained:
    """A model by its name on huggingface.co, or in a folder."""

    name: str

    @cached_property
    def version(self) -> str:
        """A folder counts by its files. A model on the hub counts by its name, as a library does."""
        folder = Path(self.name).expanduser()
        if not folder.is_dir():
            return digest(self.name)
        return digest({path.name: file_digest(path) for path in sorted(folder.glob("[!.]*")) if path.is_file()})

    @property
    def medium(self) -> str:
        """`text` or `image`."""
        path = cache_folder(self.version) / "medium.json"
        if (known := read_json(path)) is None:
            model, _ = loaded(self)
            known = {"medium": MEDIUM_OF_INPUT[model.main_input_name]}
            write_json(known, path)
        return known["medium"]

    def embeddings(self, items: Sequence[str]) -> np.ndarray:
        """Of texts, or of the images at these paths."""
        from relurates.data.vectors.pixels import file_key

        is_text = self.medium == "text"
        keys = list(map(key_of if is_text else file_key, items))
        compute = self.embed_texts if is_text else self.embed_images
        return cached_vectors(self.version, items, keys, compute, f"embedding with {self.name}:")

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """The mean over each text's tokens."""
        model, tokenizer = loaded(self)
        length = min(MOST_TOKENS, tokenizer.model_max_length)
        tokens = tokenizer(list(texts), padding=True, truncation=True, max_length=length, return_tensors="pt")
        states = model(**tokens.to(model.device)).last_hidden_state
        is_token = tokens["attention_mask"][:, :, None]
        return ((states * is_token).sum(1) / is_token.sum(1).clamp(min=1)).cpu().numpy()

    def embed_images(self, paths: Sequence[str]) -> np.ndarray:
        """The class token if the model has one, and otherwise its own pooled output."""
        from relurates.data.vectors.pixels import open_image

        model, processor = loaded(self)
        pixels = processor(images=[open_image(path, LEAST_SIDE) for path in paths], return_tensors="pt")
        outputs = model(**pixels.to(model.device))
        # A vision transformer that was saved without its pooling layer gets one with random weights.
        has_token = hasattr(getattr(model, "embeddings", None), "cls_token")
        pooled = outputs.last_hidden_state[:, 0] if has_token else outputs.pooler_output
        return pooled.flatten(1).cpu().numpy()


@lru_cache(maxsize=1)
def loaded(pretrained: Pretrained) -> tuple[Any, Any]:
    """The model and its preprocessing. No code that comes with it is run, and no pickle is read."""
    if not (find_spec("transformers") and find_spec("torch")):
        raise InputError(Key("encoder"), " needs transformers and PyTorch: pip install 'relurates[pretrained]'")
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    name = str(Path(pretrained.name).expanduser())
    try:
        options = {"use_safetensors": True, "trust_remote_code": False, "dtype": torch.float32}
        model = transformers.AutoModel.from_pretrained(name, **options)
        processor = transformers.AutoProcessor.from_pretrained(name, trust_remote_code=False)
    except (OSError, ValueError, ImportError) as error:
        raise InputError(Key("encoder"), f": cannot load {pretrained.name}: {str(error)[:600]}") from None
    is_processor = isinstance(processor, transformers.ProcessorMixin)  # of two media, as CLIP's is
    if model.main_input_name not in MEDIUM_OF_INPUT or model.config.is_encoder_decoder or is_processor:
        raise InputError(Key("encoder"), f": {pretrained.name} is no encoder of text alone or of images alone.")
    if getattr(processor, "pad_token", "") is None:
        processor.pad_token = processor.eos_token
    return model.requires_grad_(False).to("cuda" if torch.cuda.is_available() else "cpu"), processor
