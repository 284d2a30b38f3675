"""The decision in words. It opens the report, a notebook's answer and the last lines of a run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from relurates.curves.decision import FARTHEST, Decision, Plan
from relurates.curves.forecast import MIN_SIZES
from relurates.curves.measured import MeasuredCurves
from relurates.curves.outlook import as_percent
from relurates.curves.wording import digits, learner_name, span_of


def decision(curves: MeasuredCurves) -> list[str]:
    """A paragraph for the present, and one for each thing that more data could buy."""
    facts = Decision(curves)
    if not curves.is_on_new_data or facts.best is None:
        return []
    words = Words(facts, facts.best)
    paragraphs = [words.present()]
    if not facts.has_learnt:
        return [" ".join(paragraphs[0]), NOTHING_LEARNT]
    targets = sorted(curves.target_risks or (), reverse=True)
    plans = [(target, plan) for target in targets if (plan := facts.plan(target))]
    paragraphs += [words.target(target, plan) for target, plan in plans]
    if not any(math.isfinite(plan.even_size) for _, plan in plans):
        paragraphs.append(words.gains())
    paragraphs += [words.budget(targets), words.alternatives()]
    return [text for paragraph in paragraphs if (text := " ".join(paragraph))]


NOTHING_LEARNT = (
    "No learner clearly beats the constant baseline, which ignores the features. The curve therefore cannot say what "
    "more data would buy. Either the features say little, or the sample is still too small to show what they say."
)


@dataclass(frozen=True)
class Words:
    facts: Decision
    best: str

    @property
    def curves(self) -> MeasuredCurves:
        return self.facts.curves

    def present(self) -> Iterator[str]:
        last = self.facts.last.loc[self.best]
        score = f"{self.curves.scale.name} is {with_range(last['score'], last['score_low'], last['score_high'])}"
        unit = self.curves.unit
        size = f"{last['n']:,} {unit}"
        if self.curves.about:
            yield f"You have {self.facts.owned:,} {unit}."
            size = "all of them" if last["n"] == self.facts.owned else f"{last['n']:,} of them"
        if len(self.curves.learners) > 1:
            yield f"The best learner is {learner_name(self.best)}: trained on {size}, its {score}."
        else:
            yield f"Trained on {size}, {learner_name(self.best)}'s {score}."

    def target(self, target: float, plan: Plan) -> Iterator[str]:
        learner = "" if plan.variant == self.best else f", with {learner_name(plan.variant)}"
        yield f"To reach {self.named(target)}{learner}:"
        if math.isinf(plan.even_size):
            yield self.out_of_reach(target, plan)
            return
        yield self.sizes(plan)
        if math.isinf(plan.likely_size):
            return
        size = max(plan.likely_size, self.facts.owned)
        if not math.isnan(chance := self.facts.chance_of_one_model(plan.variant, size, target)):
            trained = "all that you have" if size == self.facts.owned else "that much"
            yield f"A single model trained on {trained} meets it with a chance of {as_percent(chance)}."
        if not math.isnan(tested := self.facts.test_size(plan.variant, size, target)):
            tested = max(1, float(f"{tested:.2g}"))
            yield f"Showing that takes about {tested:,.0f} new test {self.curves.unit}{self.price(tested)}."

    def sizes(self, plan: Plan) -> str:
        owned = self.facts.owned
        if plan.likely_size <= owned:
            enough = min(owned, float(f"{plan.likely_size:.2g}"))
            return f"you have enough, since about {enough:,.0f} {self.curves.unit} give four chances in five."
        verb = "add" if self.curves.is_in_time or not self.curves.about else "label"
        too_far = f"Four chances in five would take over {FARTHEST} times your data."
        if plan.even_size <= owned:
            now = f"what you have gives a chance of {as_percent(plan.chance_now)}."
            if math.isinf(plan.likely_size):
                return f"{now} {too_far}" if self.curves.outlooks[plan.variant].has_forecast else now
            return f"{now} {verb.capitalize()} {self.more(plan.likely_size)} for four chances in five."
        even = f"{verb} {self.more(plan.even_size)} for an even chance"
        if math.isinf(plan.likely_size):
            return f"{even}. {too_far}"
        return f"{even}, or {self.more(plan.likely_size)} for four chances in five."

    def out_of_reach(self, target: float, plan: Plan) -> str:
        outlook = self.curves.outlooks[plan.variant]
        if target <= self.curves.bayes_risk or not outlook.has_forecast:
            return f"{outlook.needed(target).reason or 'the measured sizes do not settle it'}."
        chance = as_percent(plan.farthest_chance)
        return f"more data alone is unlikely to do it. Even {FARTHEST} times as much gives a chance of {chance}."

    def gains(self) -> Iterator[str]:
        for words, multiple in (("twice", 2), ("ten times", 10)):
            size = multiple * self.facts.owned
            if score := self.expected(size):
                price = self.price(size - self.facts.owned)
                yield f"With {words} the data ({size:,} {self.curves.unit}{price}), expect {score}."
        if len(self.curves.outlooks[self.best].sizes) < MIN_SIZES:
            yield f"A forecast needs {MIN_SIZES} sizes."

    def budget(self, targets: list[float]) -> Iterator[str]:
        budget = self.curves.budget
        if budget and (score := self.expected(budget)):
            price = self.price(max(0, budget - self.facts.owned))
            yield f"With your budget ({budget:,} {self.curves.unit}{price}), expect {score}."
            for target in targets:
                chance = self.curves.outlooks[self.best].expected(np.array(budget)).chance(target)
                yield f"The chance of {self.named(target)} is then {as_percent(chance)}."

    def alternatives(self) -> Iterator[str]:
        if other := self.facts.outdone():
            change = f"from {learner_name(other)} to {learner_name(self.best)}"
            yield f"The change {change} is worth more than ten times the data."
        if self.facts.gains_little(self.best):
            yield "More data will buy little. Another learner, or better features or encoders, may buy more."

    def named(self, target: float) -> str:
        scale = self.curves.scale
        return f"{scale.best:g} ± {target:g}" if scale.is_two_sided else f"{scale.score(target):g}"

    def expected(self, size: int) -> str | None:
        if not (risks := self.facts.expected(self.best, size)):
            return None
        scale = self.curves.scale_of(self.best)
        return with_range(scale.score(risks[0]), *scale.interval(*risks[1:]))

    def more(self, size: float) -> str:
        count = max(1, float(f"{size - self.facts.owned:.2g}"))
        price = f" (at a cost of {self.cost(count)})" if self.curves.label_cost else ""
        return f"{count:,.0f} more {self.curves.unit}{price}"

    def price(self, count: float) -> str:
        return f", at a cost of {self.cost(count)}" if self.curves.label_cost and count else ""

    def cost(self, count: float) -> str:
        return digits(count * (self.curves.label_cost or 0))


def with_range(score: float, low: float, high: float) -> str:
    return f"{digits(score)} (95%: {span_of(low, high)})" if low < high else digits(score)
