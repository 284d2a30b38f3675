"""Free text and images."""

from typing import Any

from relurates.base.errors import InputError, Key
from relurates.data.encoders.encoder import Encoder

MEDIA = ("text", "image")
# The `encoder` that gives a learner the scaled images themselves.
PIXELS = "pixels"
COMPONENTS = 384
PIXEL_COMPONENTS = 96


class Text(Encoder):
    """The main components of a text's TF-IDF, or of its embedding by a pretrained model."""

    kind: str = "text"
    roles = {"text"}
    position = 6

    def transformer(self) -> Any:
        from relurates.data.encoders.media_transformers import Components, Vectors, Words

        model = model_for("text", self.model)
        return Components(Vectors(model) if model else Words(), COMPONENTS)

    def input_count(self, column: Any) -> int:
        return COMPONENTS


class Images(Encoder):
    """The main components of an image's scaled pixels, or of its embedding by a pretrained model."""

    kind: str = "images"
    roles = {"image"}
    position = 7

    def transformer(self) -> Any:
        from relurates.data.encoders.media_transformers import Components, Vectors

        if model := model_for("image", self.model):
            return Components(Vectors(model), COMPONENTS)
        return Components(Vectors(), None if self.model == PIXELS else PIXEL_COMPONENTS)

    def input_count(self, column: Any) -> int:
        return PIXEL_COMPONENTS


def medium_of(model: str) -> str:
    from relurates.data.vectors.pretrained import Pretrained

    return "image" if model == PIXELS else Pretrained(model).medium


def model_for(medium: str, model: str | None) -> str | None:
    """The pretrained model, if it is one for this medium."""
    return model if model and model != PIXELS and medium_of(model) == medium else None


def check_medium(model: str, roles: set[str]) -> None:
    if (medium := medium_of(model)) not in roles:
        raise InputError(Key("encoder"), f": {model} encodes {medium}, and the table has no such column.")
