"""The kinds of classification problem. Each has a module of its name in `relurates.problems`."""

from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field, ValidatorFunctionWrapHandler, WrapValidator

from relurates.settings.base import Axis, Count, Fraction, Positive, Section

# Thinning keeps a point with probability (distance/c)^γ, so γ = 0 stands for no filter at all.
NATURAL = 0.0


def read_gamma(value: Any, as_number: ValidatorFunctionWrapHandler) -> float:
    if isinstance(value, str) and value.lower() == "natural":
        return NATURAL
    try:
        return as_number(value)
    except ValueError:
        raise ValueError("should be a number above 0 and at most 100, or `natural`") from None


def two_different(classes: tuple) -> tuple:
    if classes[0] == classes[1]:
        raise ValueError("should be two different classes")
    return classes


Gamma = Annotated[float, Field(gt=0, le=100), WrapValidator(read_gamma)]
Digit = Annotated[int, Field(ge=0, le=9)]
Dimension = Annotated[int, Field(ge=2, le=100_000)]
PoolSize = Annotated[int, Field(ge=100, le=50_000_000)]
UserFile = Annotated[Path, AfterValidator(Path.expanduser)]


class Problem(Section):
    """Keys of every kind of problem."""

    # These choose cells and say how they are judged; the other keys decide the data.
    GRID: ClassVar[set[str]] = {"gammas", "sizes", "seeds", "test_size", "risk_points"}

    gammas: Axis[Gamma]
    """Margin exponents γ. `natural` applies no filter, and sets the width by the measured exponent."""
    sizes: Axis[Annotated[int, Field(ge=1, le=10**9)]]
    """Training sizes n."""
    seeds: Annotated[int, Field(ge=1, le=10_000)] = 3
    """Number of repeats. Each has its own data, start and batch order."""
    test_size: Count | None = 400_108
    """Errors are counted on at most this many test points; unset, on all that survive the filter."""


class Geometric(Problem):
    """Keys of the problems whose boundary is known in closed form."""

    dim: Dimension
    """Input dimension d."""
    train_pool: PoolSize = 620_000
    """Training points before the filter. A fifth of the sphere's survive γ = 5."""
    test_pool: PoolSize = 2_030_000
    """Test points before the filter."""
    risk_points: Annotated[int, Field(ge=100, le=10**8)] = 65_536
    """Points of the weighted risk estimate."""


class Sphere(Geometric):
    """The margin paper's sphere of radius ½ in the positive orthant."""

    kind: Literal["sphere"]


class Horizon(Geometric):
    """The graph of a Barron function, with points whose margin exponent is exactly γ."""

    kind: Literal["horizon"]


class Proxy(Section):
    """The network Φ0, whose output stands in for the distance to the boundary."""

    hidden: Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1)] = [48, 32, 16]
    """Hidden widths."""
    steps: Count = 11_500
    """Adam steps at batch 32, rounded up to whole epochs. The default is 20 epochs of MNIST."""
    learning_rate: Positive = 1e-5
    """Adam's step size."""
    band: Annotated[float, Field(ge=0, le=0.5)] = 0.001
    """Share of the well-predicted training points, nearest to ½, that count as the boundary."""
    survival: Fraction = 0.5
    """Φ0's temperature is set so that this share of the training points survives γ = 5."""


class TableProxy(Proxy):
    """Φ0 for a table, whose few features need a larger step than images do."""

    learning_rate: Positive = 1e-4
    """Adam's step size."""


class Dataset(Problem):
    """Keys of the problems that come as labelled points, with no known boundary."""

    test_fraction: Fraction = 0.4
    """Share of each class that is held out."""
    smote: bool = False
    """Grow each class of each side with SMOTE."""
    smote_factor: Annotated[float, Field(ge=1, le=100)] = 1.95
    """With `smote`, both classes grow to this multiple of the larger one."""
    proxy: Proxy = Proxy()
    """How Φ0 is trained."""


class Mnist(Dataset):
    """Two digits of MNIST."""

    kind: Literal["mnist"]
    classes: Annotated[tuple[Digit, Digit], AfterValidator(two_different)] = (0, 1)
    """The two digits. 0 and 1 are bundled; others are downloaded unless `path` is set."""
    path: UserFile | None = None
    """A `.npz` file in Keras's layout: `x_train`, `y_train`, `x_test`, `y_test`."""
    smote: bool = True
    """Grow each class of each side with SMOTE."""
    test_size: Count | None = 4_837
    """Errors are counted on at most this many test points; unset, on all that survive the filter."""


class Table(Dataset):
    """Your own labelled rows."""

    kind: Literal["table"]
    path: UserFile
    """A CSV, TSV, Parquet or `.npz` file."""
    label: Annotated[str, Field(coerce_numbers_to_str=True)]
    """The column that holds the class. Letter case and spaces do not matter."""
    classes: Annotated[tuple[str | float | bool, str | float | bool], AfterValidator(two_different)] | None = None
    """The two labels to keep, if the column has more."""
    ignore: list[Annotated[str, Field(coerce_numbers_to_str=True)]] = []
    """Columns that are not features, such as a row number."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a text file, for when its numbers leave that open."""
    encoding: str = "utf-8-sig"
    """The encoding of a text file. The default reads UTF-8 with or without a byte-order mark."""
    proxy: TableProxy = TableProxy()
    """How Φ0 is trained."""


class Custom(Problem):
    """Your own boundary, as a Python file."""

    kind: Literal["custom"]
    path: UserFile
    """A file that defines `signed_distance(x)` and, if you wish, `sample(count, dim, rng)`."""
    dim: Annotated[int, Field(ge=1, le=100_000)]
    """Input dimension d."""
    depends: list[UserFile] = []
    """Data files that yours reads. Editing one, or a module that it imports from its folder, reruns the problem."""
    radius: Positive | None = None
    """The filter's c: points farther from the boundary all survive. Unset, the median distance."""
    train_pool: PoolSize = 200_000
    """Training points before the filter."""
    test_pool: PoolSize = 500_000
    """Test points before the filter."""


AnyProblem = Annotated[Sphere | Horizon | Mnist | Table | Custom, Field(discriminator="kind")]
