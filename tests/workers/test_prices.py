import pytest

from etabli.protocol.commands import Usage
from etabli.workers.helpers.history.report import report
from etabli.workers.helpers.index.prices import bare_name
from tests.support.scripts import script
from tests.support.tab import RefusedError
from tests.support.transcripts import assistant, store
from tests.support.waiting import until

CACHED = {"cache_read_input_tokens": 400_000, "cache_creation_input_tokens": 30_000}
MILLION = 1_000_000


def cost_state(model, dollars, is_guess=False, **tokens):
    usage = {model: {"costUSD": dollars, **tokens}}
    return {
        "type": "cost-state",
        "totalCostUSD": dollars,
        "modelUsage": usage,
        "hasUnknownModelCost": is_guess,
    }


def settled(tab, messages):
    return until(
        lambda: (usage := tab.call("usage"))["messages"] == messages and not usage["progress"] and usage
    )


def costs(usage):
    return {each["name"]: each["cost"] for each in usage["models"]}


@pytest.mark.parametrize("model", [None, "sonnet"])
def test_a_default_model_costs_what_the_cli_says_while_it_runs_and_after(service, tab, model):
    run = tab.open(service.project, model=model)
    state = tab.turn(run, script({"text": "A long answer " * 500, "usage": CACHED}))
    session, dollars = state["run"]["session"], pytest.approx(state["cost"])
    assert settled(tab, 1)["cost"] == dollars
    assert tab.call("report_session", session=session)["main"]["cost"] == dollars
    tab.call("stop", run=run)
    until(lambda: b"cost-state" in service.transcript(session).read_bytes())
    (service.state / "costs" / session).unlink()
    assert service.json("usage")["cost"] == dollars
    assert tab.call("report_session", session=session)["main"]["cost"] == dollars


def test_a_report_still_prices_a_session_that_has_gone_on_for_long(instance, ask):
    rows = [
        assistant("a", None, "A", None, 10, "house"),
        cost_state("house", 5, outputTokens=10),
        assistant("b", "a", "Long " * 200_000, None, 30, "house"),
    ]
    path = store(instance, rows)
    assert (ask(Usage()).cost, report(path).main.cost) == (20, 20)


def test_a_session_with_no_report_is_priced_by_those_of_others(instance, ask):
    model, read = "claude-opus-5-9", {"cache_read_input_tokens": MILLION}
    for name, dollars in (("usual", 30), ("same", 30), ("fast", 180)):
        told = cost_state(f"{model}[1m]", dollars + 0.02, outputTokens=MILLION, webSearchRequests=2)
        store(instance, [assistant(name, None, "A", None, MILLION, model, cwd=f"/{name}"), told], name)
    store(instance, [assistant("c", None, "A", None, MILLION, model, read, cwd="/crashed")], "crashed")
    # Its predecessor reads its cache for a hundredth of the price of output.
    expected = {"/usual": 30, "/same": 30, "/fast": 180, "/crashed": 30.3}
    assert {each.name: each.cost for each in ask(Usage()).projects} == pytest.approx(expected)


@pytest.mark.parametrize(
    "told",
    [
        cost_state("house", 5, is_guess=True, outputTokens=10),
        cost_state("house", 5),
        cost_state("house", "5", outputTokens=10),
        cost_state("house", 1e999, outputTokens=10),
        cost_state("house", 10**400, outputTokens=10),
        {"type": "cost-state", "modelUsage": [1]},
    ],
)
def test_a_guess_or_a_senseless_report_prices_nothing(instance, ask, told):
    path = store(instance, [assistant("a", None, "A", None, 10, "house"), told])
    assert (ask(Usage()).cost, report(path).main.cost) == (None, None)


@pytest.mark.parametrize(
    "name", ["claude-x-5-6[1m]", "us.anthropic.claude-x-5-6-20261101-v1:0", "claude-x-5-6@20261101"]
)
def test_a_model_is_the_same_at_any_provider(name):
    assert bare_name(name) == "claude-x-5-6"


def test_prices_in_the_settings_win_and_a_change_shows_at_once(service, tab):
    hourly = {
        "cache_creation_input_tokens": 3 * MILLION,
        "cache_creation": {"ephemeral_1h_input_tokens": MILLION},
    }
    listed = "claude-sonnet-4-5-20250929"
    rows = [
        assistant("a", None, "A", None, MILLION, "GLM-4.9x", hourly),
        assistant("b", "a", "B", None, MILLION, listed),
    ]
    session, config = store(service, rows).stem, service.state / "config.toml"
    assert costs(settled(tab, 2)) == {"GLM-4.9x": None, listed: pytest.approx(15)}
    config.write_text(
        '[prices."glm-4.9x"]\ninput = 2\noutput = 7\n[prices.claude-sonnet-4-5]\ninput = 0\noutput = 0'
    )
    expected = pytest.approx({"GLM-4.9x": 7 + 2 * 2.5 + 4, listed: 0})
    assert (costs(tab.call("usage")), costs(service.json("usage"))) == (expected, expected)
    config.write_text('[prices."glm-4.9x"]\ninput = 2\noutput = 1\ncache_write = 0\ncache-write-1h = 0.5')
    assert tab.call("report_session", session=session)["main"]["cost"] == pytest.approx(16.5)
    config.write_text("[prices.house]\ninput = 2\nouptut = 1")
    with pytest.raises(RefusedError, match=r"prices\.house has an unknown key, 'ouptut'"):
        tab.call("usage")
    assert "config.toml, prices.house" in service.refused("usage")
    assert tab.call("report_session", session=session)["main"]["cost"] == pytest.approx(15)


def test_answers_that_share_an_id_all_count_and_a_fork_repeats_none(service, tab, run):
    def relayed(tokens):
        return {
            "think": "Hm",
            "text": "Yes",
            "id": "relay",
            "usage": {"output_tokens": tokens, "input_tokens": 5},
        }

    tab.turn(run, script(relayed(100)))
    tab.turn(run, script(relayed(20)))
    session = tab.turn(run, script(relayed(3)))["run"]["session"]
    assert settled(tab, 3)["output_tokens"] == 123
    tab.turn(tab.open(service.project, resume=session, fork=True), script(relayed(4000)))
    assert settled(tab, 4)["output_tokens"] == 4123
    assert tab.call("report_session", session=session)["main"]["output_tokens"] == 123


def test_answers_that_share_an_id_count_even_where_requests_have_no_name(instance, ask):
    sizes = enumerate((100, 100, 150, 210))
    rows = [assistant(f"a{n}", None, "A", "relay", 7, usage={"input_tokens": size}) for n, size in sizes]
    store(instance, rows)
    store(instance, rows[:3], "fork")
    assert (ask(Usage()).messages, ask(Usage()).input_tokens) == (3, 460)


def test_an_advisor_counts_under_its_own_model_as_the_cli_counts_it(service, tab, run):
    steps = [
        {"type": "message", "input_tokens": 100, "output_tokens": 10},
        {
            "type": "advisor_message",
            "model": "claude-opus-4-7",
            "input_tokens": MILLION,
            "output_tokens": 500,
        },
    ]
    state = tab.turn(run, script({"think": "Hm", "text": "Advised", "usage": {"iterations": steps}}))
    usage = settled(tab, 2)
    (advisor,) = (each for each in usage["models"] if each["name"] == "claude-opus-4-7")
    assert (advisor["input_tokens"], advisor["output_tokens"]) == (MILLION, 500)
    assert usage["cost"] == pytest.approx(state["cost"])
    assert tab.call("report_session", session=state["run"]["session"])["main"]["cost"] == usage["cost"]


def test_a_compaction_step_counts_and_a_senseless_step_does_not(instance, ask):
    steps = [
        {"type": "compaction", "output_tokens": 300},
        {"type": "advisor_message", "output_tokens": "9"},
        7,
    ]
    store(instance, [assistant("a", None, "A", tokens=2, model="house", usage={"iterations": steps})])
    assert [(each.name, each.output_tokens) for each in ask(Usage()).models] == [("house", 302)]
