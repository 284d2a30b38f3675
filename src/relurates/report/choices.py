"""What was chosen for a table and why, in words: its split and its measure. Planning imports this."""

from collections.abc import Iterator, Mapping
from typing import Any

from relurates.data.splits.kinds.time import ORIGINS
from relurates.report.guesses import guess_notes

Facts = Mapping[str, Any]
# Pixels a side, up to which scaling loses little of an image.
LARGEST_ICON = 64


def notes(facts: Facts, labels: Mapping[str, str], has_encoder: bool = False) -> list[str]:
    """`labels` has the `measure`, and the `unit` that a size counts."""
    sentences = [*guess_notes(facts), split_note(facts, labels["unit"]), given_test_note(facts)]
    if labels["measure"] == "auc" and facts.get("constant_is_hard"):
        share = max(facts["classes"].values()) / facts["rows"]
        sentences.append(
            f"One class has {share:.0%} of the rows, and a quick forest errs about as often as always naming it. The "
            "AUC can show learning where the error cannot. To overrule this, use --measure error."
        )
    if not has_encoder:
        sentences += media_notes(facts)
    return [sentence for sentence in sentences if sentence]


def media_notes(facts: Facts) -> Iterator[str]:
    """How texts and images are encoded without a pretrained model, and when one would do better."""
    roles = {column["role"] for column in facts["columns"]}
    if "text" in roles:
        yield (
            "Text is encoded by the words that it holds. A pretrained model often reaches the same error with fewer "
            "labels. To compare, add --encoder sentence-transformers/all-MiniLM-L6-v2."
        )
    if "image" in roles and facts["image_side"] > LARGEST_ICON:
        yield (
            f"Images are scaled from about {facts['image_side']:,} to 32 pixels a side, and compared pixel by pixel. "
            "On photographs a pretrained model does far better. To compare, add --encoder facebook/dinov2-small."
        )
    elif "image" in roles:
        yield (
            "Images are compared pixel by pixel, which suits small, centred shapes. If the objects vary in place or "
            "pose, a pretrained model does better. To compare, add --encoder facebook/dinov2-small."
        )


def split_note(facts: Facts, unit: str) -> str:
    structure = facts["structure"]
    column = f"“{str(structure['column'])[:60]}”"
    match structure["split"]:
        case "group":
            source = f"the start of {column}" if structure["is_stem"] else column
            reason = f"{source} names {facts['subjects']:,} {facts['subject_word']} in {facts['rows']:,} rows"
            method = f"Sizes count {unit}."
            kept = f"on new {facts['subject_word']}"
            if not facts["given_test"]:
                method = f"None is on both sides, and sizes count {unit}."
        case "time":
            reason = (
                f"{column} orders the rows" if structure["is_asked"] else f"rows near in {column} depend on each other"
            )
            method = "More data means a longer history, and the date's trend is no feature."
            kept = "with stretches of time kept apart"
            if not facts["given_test"]:
                tested = f"Each of {ORIGINS} origins is tested on about {facts['test_rows']:,} rows after it"
                method = f"{tested}, and the error further ahead may be higher. {method}"
        case "stretches":
            reason = "as asked" if structure["is_asked"] else "neighbouring rows depend on each other"
            method = "If a column names the subject or the time, --group or --time does better."
            kept = "with stretches kept apart"
        case _:
            return ""
    title = {"group": "subject", "stretches": "stretches of the file"}.get(structure["split"], structure["split"])
    text = f"Split by {title}: {reason}. {method}"
    if structure["errors"]:
        parted, whole = (f"{error:,.0f}" if error >= 100 else f"{error:.2g}" for error in structure["errors"])
        error = "error" if facts["classes"] else "squared error"
        text += f" A quick forest's {error} is {parted} under a random split, and {whole} {kept}."
    return text if structure["is_asked"] else f"{text} To overrule this, use --split random, or that key in a config."


def given_test_note(facts: Facts) -> str:
    if not (given := facts["given_test"]):
        return ""
    doubts = {
        "copies": "repeat a training row",
        "of_known_subjects": f"belong to {facts['subject_word']} that have training rows too",
        "not_later": "come before the last training row",
    }
    cautions = [f" Of those, {given[key]:,} {doubt}." for key, doubt in doubts.items() if given.get(key)]
    caution = "".join(cautions) + " The error on new data may be higher." if cautions else ""
    return f"Every fit is tested on the {given['rows']:,} rows of the given test set.{caution}"
