"""Refuses an answer that does not fit its request, and finds the agent's option that an answer stands for."""

from typing import Any

from etabli.protocol.commands import Answer, Answers
from etabli.protocol.refusals import Refusal
from etabli.protocol.requests import Request, RequestOption


def chosen_option(request: Request, answer: Answer | None) -> RequestOption | None:
    """A missing answer counts as a denial. `reject_always` is picked only if no other option denies."""
    decision, named = (answer.decision, answer.option) if answer else ("deny", None)
    fitting = (each for each in request.options if each.decision == decision and named in (None, each.id))
    return min(fitting, key=lambda each: each.kind == "reject_always", default=None)


def check_answer(request: Request, answer: Answer) -> None:
    if request.only_in_terminal:
        raise Refusal("only_in_terminal", answer.run)
    if answer.option is not None and all(each.id != answer.option for each in request.options):
        raise Refusal("bad_answer", f"it has no option “{answer.option}”")
    option = chosen_option(request, answer)
    if answer.option is not None and not option:
        raise Refusal("bad_answer", f"the option “{answer.option}” does not go with {answer.decision}")
    if answer.decision == "always" and not (option if request.options else request.always):
        raise Refusal("bad_answer", "it can only be allowed once")
    if answer.decision == "allow" and request.options and not option:
        raise Refusal("bad_answer", "the agent does not offer to allow it only once")
    if answer.decision != "allow":
        return
    if request.kind == "plan" and answer.mode and answer.mode not in request.modes:
        raise Refusal("bad_answer", f"the modes that can follow it are {', '.join(request.modes)}")
    if request.kind == "question":
        _check_choices(request.input["questions"], answer.answers or {})
    if request.kind == "elicitation":
        _check_form(request.input.get("requested_schema") or {}, answer.answers or {})


def _check_choices(questions: list[dict[str, Any]], answers: Answers) -> None:
    if not answers:
        raise Refusal("bad_answer", "a question needs answers")
    for asked, given in answers.items():
        if all(each["question"] != asked for each in questions):
            raise Refusal("bad_answer", f"it does not ask “{asked}”")
        if not isinstance(given, str | list):
            raise Refusal("bad_answer", f"“{asked}” is answered in words")


def _check_form(schema: dict[str, Any], answers: Answers) -> None:
    # Imported here, since few runs ever meet a form, and jsonschema would weigh on them all.
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    for field in answers.keys() - schema.get("properties", {}).keys():
        raise Refusal("bad_answer", f"it does not ask “{field}”")
    # With a registry of its own, it fetches no address that the schema names.
    validator = Draft202012Validator(schema, registry=Registry())
    if fault := best_match(validator.iter_errors(answers)):
        raise Refusal("bad_answer", ": ".join([*map(str, list(fault.absolute_path)[:1]), fault.message]))
